package dev.tarn.engine.change;

import com.google.common.base.Ascii;
import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.engine.duckdb.Relation;
import dev.tarn.engine.sql.Execution;
import dev.tarn.engine.sql.PlannedQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** In a table with a primary key, a row silently replaces any other that has its key. */
record PrimaryKey(Name table, List<Integer> positions, List<Column> columns) {
  /** It has no columns if the table has none. */
  static PrimaryKey of(Name name, TableDefinition table) {
    List<String> names = table.columns().stream().map(Column::name).toList();
    List<Integer> positions =
        table.layout().indexes().stream()
            .filter(index -> index.kind() == Layout.Index.Kind.PRIMARY_KEY)
            .flatMap(index -> index.fields().stream())
            .map(field -> names.indexOf(field.path().get(0)))
            .toList();
    return new PrimaryKey(name, positions, positions.stream().map(table.columns()::get).toList());
  }

  /** Whether new rows that share a key are combined or ranked, as a table's properties may ask. */
  private static boolean settlesRepeats(TableDefinition table) {
    Map<String, String> properties = table.properties();
    return properties.containsKey("sequence.field")
        || properties.containsKey("rowkind.field")
        || !Ascii.equalsIgnoreCase(
            properties.getOrDefault("merge-engine", "deduplicate"), "deduplicate");
  }

  /** New rows, once it is sure that chance will not decide which of them a table keeps. */
  static PlannedQuery distinct(PlannedQuery rows, Name name, TableDefinition table) {
    PrimaryKey key = of(name, table);
    if (key.positions().isEmpty() || settlesRepeats(table)) {
      return rows;
    }
    Relation held = rows.materialize();
    key.requireDistinct(rows.execution(), held.sql());
    return Relations.query(rows.execution(), held);
  }

  /** The keys of a query that has the table's columns. */
  String in(String rows) {
    return "SELECT %s FROM (%s)".formatted(Relations.columns(positions), rows);
  }

  void requireDistinct(Execution execution, String rows) {
    refuseAny(execution, in(rows) + " GROUP BY ALL HAVING count(*) > 1");
  }

  /** Fails if a query gives a key. */
  void refuseAny(Execution execution, String keys) {
    Optional<String> key = Relations.first(execution, keys, columns);
    if (key.isPresent()) {
      throw new InvalidArgumentException(
          "Two rows of %s would have the primary key %s, and one of them would be lost."
              .formatted(table.display(), key.get()));
    }
  }
}
