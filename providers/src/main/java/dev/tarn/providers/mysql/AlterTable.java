package dev.tarn.providers.mysql;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.core.format.Alteration;
import dev.tarn.providers.jdbc.SqlTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A list of changes as one ALTER TABLE, which is all that MySQL applies whole or not at all. Its
 * clauses do not build on each other, so they say only how each column ends up.
 */
final class AlterTable {
  private final Name table;
  private final Map<String, Tracked> columns = new HashMap<>();
  private final List<String> drops = new ArrayList<>();
  private final Set<Layout.Index> keptKeys;

  private static final class Tracked {
    private final ColumnSql sql;
    private final @Nullable ColumnSql stored;
    private boolean changed;
    private boolean placed;

    Tracked(ColumnSql sql, @Nullable ColumnSql stored) {
      this.sql = sql;
      this.stored = stored;
    }
  }

  private AlterTable(Name table, List<ColumnSql> stored, Layout layout) {
    this.table = table;
    this.keptKeys = new HashSet<>(layout.indexes());
    stored.forEach(column -> columns.put(column.name(), new Tracked(column.copy(), column)));
  }

  /** The clauses. What they could do to stored values is added to {@code checks}. */
  static List<String> clauses(
      Name table,
      List<ColumnSql> stored,
      Layout layout,
      Alteration alteration,
      ValueChecks checks) {
    AlterTable alter = new AlterTable(table, stored, layout);
    Set<String> addedKeys = new HashSet<>();
    for (TableChange change : alteration.changes()) {
      if (change instanceof ColumnChange column) {
        alter.apply(column);
      } else if (change instanceof TableChange.AddIndex add) {
        addedKeys.add(add.index().name());
      } else if (change instanceof TableChange.DropIndex drop && !addedKeys.remove(drop.name())) {
        alter.dropKey(drop);
      }
    }
    return alter.clauses(alteration.result(), checks);
  }

  private void apply(ColumnChange change) {
    String name = SqlTables.column(change.path());
    Tracked column =
        change instanceof ColumnChange.AddColumn add
            ? new Tracked(ColumnSql.of(add.column()), null)
            : requireNonNull(columns.remove(name));
    if (change instanceof ColumnChange.DropColumn) {
      if (column.stored != null) {
        drops.add("DROP COLUMN " + SqlText.name(column.stored.name()));
      }
      return;
    }
    column.sql.apply(change);
    column.changed = true;
    column.placed |=
        change instanceof ColumnChange.AddColumn || change instanceof ColumnChange.MoveColumn;
    columns.put(column.sql.name(), column);
  }

  private void dropKey(TableChange.DropIndex drop) {
    if (keptKeys.removeIf(key -> drop.name().equals(key.name()))) {
      drops.add("DROP INDEX " + SqlText.name(drop.name()));
    } else if (!drop.ifExists()) {
      throw SqlTables.noSuchKey(table, drop.name());
    }
  }

  private List<String> clauses(TableDefinition result, ValueChecks checks) {
    List<String> clauses = new ArrayList<>(drops);
    String place = " FIRST";
    for (Column next : result.columns()) {
      Tracked column = requireNonNull(columns.get(next.name()));
      if (column.stored != null) {
        checks.column(column.stored, column.sql, isInPrimaryKey(next, result.layout()));
      }
      if (column.changed) {
        clauses.add(
            (column.stored == null
                    ? "ADD COLUMN "
                    : "CHANGE COLUMN " + SqlText.name(column.stored.name()) + " ")
                + column.sql.definition()
                + (column.placed ? place : ""));
      }
      place = " AFTER " + SqlText.name(next.name());
    }
    // New keys come after those that stay, and already name their columns as they end up.
    result.layout().indexes().stream()
        .skip(keptKeys.size())
        .forEach(key -> clauses.add("ADD " + SqlTables.constraint(key, SqlText::name)));
    return clauses;
  }

  private static boolean isInPrimaryKey(Column column, Layout layout) {
    return layout.indexes().stream()
        .anyMatch(
            key ->
                key.kind() == Layout.Index.Kind.PRIMARY_KEY
                    && key.fields().contains(Expression.field(column.name())));
  }
}
