package dev.tarn.server.protocol.ui;

import dev.tarn.api.spi.VersionSize;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table's columns and snapshots. */
final class TableTabs {
  private static final int MAX_INDENT = 4;
  private static final int SNAPSHOTS = 200;

  private TableTabs() {}

  static List<Block> columns(TableInfo table) {
    Layout layout = table.layout();
    Map<String, String> facts = new LinkedHashMap<>();
    for (Layout.Index index : layout.indexes()) {
      facts.merge(
          index.kind() == Layout.Index.Kind.PRIMARY_KEY ? "Primary key" : "Unique",
          join(index.fields()),
          (first, second) -> first + "; " + second);
    }
    facts.put("Partitioned by", join(layout.partitioning()));
    facts.put(
        "Sorted by",
        join(
            layout.sortOrders().stream()
                .map(order -> order.term() + (order.ascending() ? "" : " DESC"))
                .toList()));
    Layout.Distribution spread = layout.distribution();
    if (!spread.terms().isEmpty() || spread.number() > 0) {
      facts.put(
          "Distributed by",
          spread.strategy()
              + "("
              + join(spread.terms())
              + ")"
              + (spread.number() > 0 ? " into " + spread.number() : ""));
    }
    facts.values().removeIf(String::isEmpty);
    return facts.isEmpty()
        ? List.of(grid(table.columns()))
        : List.of(grid(table.columns()), new Block.Facts(facts));
  }

  /** Columns, with the fields of each struct indented below it. */
  static Block grid(List<Column> columns) {
    List<List<Cell>> rows = new ArrayList<>();
    columns.forEach(column -> add(rows, column, 0));
    return Block.Grid.of(
        List.of("Column", "Type", "Rules", "Comment"), rows, "No columns are declared.");
  }

  static List<Block> snapshots(Session tarn, TableInfo table) {
    List<VersionSize> snapshots = Preview.of(tarn).versions(table);
    List<List<Cell>> rows =
        snapshots.stream()
            .limit(SNAPSHOTS)
            .map(
                snapshot ->
                    List.of(
                        Cell.styled(
                            snapshot.version().version()
                                + (snapshot.version().current() ? " (current)" : ""),
                            "code"),
                        Cell.of(snapshot.version().at()),
                        Cell.of(snapshot.version().user()),
                        Cell.of(snapshot.version().operation()),
                        Cell.count(snapshot.version().rowsAdded()),
                        Cell.count(snapshot.version().rowsRemoved()),
                        Cell.count(snapshot.rows()),
                        Cell.size(snapshot.bytes())))
            .toList();
    List<Block> blocks =
        new ArrayList<>(
            List.of(
                Chart.of(upToCurrent(snapshots)),
                Block.Grid.of(
                    List.of(
                        "Version", "When", "User", "Operation", "Added", "Removed", "Rows", "Size"),
                    rows,
                    "The table has no snapshots.")));
    if (snapshots.size() > SNAPSHOTS) {
      blocks.add(
          new Block.Note("These are the latest %s of %s.".formatted(SNAPSHOTS, snapshots.size())));
    }
    return blocks;
  }

  /** What was rolled back, or written to a branch, is not where the table stands. */
  private static List<VersionSize> upToCurrent(List<VersionSize> newestFirst) {
    return newestFirst.stream().dropWhile(snapshot -> !snapshot.version().current()).toList();
  }

  private static void add(List<List<Cell>> rows, Column column, int depth) {
    List<Column> fields = new ArrayList<>();
    String type = outline(column.type(), fields);
    String rules =
        Stream.of(
                column.nullable() ? "" : "not null",
                column.autoIncrement() ? "auto-increment" : "",
                column.defaultValue() == null ? "" : "default " + column.defaultValue())
            .filter(rule -> !rule.isEmpty())
            .collect(Collectors.joining(", "));
    rows.add(
        List.of(
            Cell.styled(column.name(), "name depth-" + Math.min(depth, MAX_INDENT)),
            Cell.styled(type, "code"),
            Cell.styled(rules, "quiet"),
            Cell.of(column.comment())));
    fields.forEach(field -> add(rows, field, depth + 1));
  }

  /** Spells a type without the fields of its struct, and adds those to {@code fields}. */
  private static String outline(Type type, List<Column> fields) {
    if (type instanceof Type.Struct struct) {
      fields.addAll(struct.fields());
      return "STRUCT";
    }
    if (type instanceof Type.ArrayOf array) {
      return "ARRAY<"
          + outline(array.element(), fields)
          + (array.containsNull() ? ">" : " NOT NULL>");
    }
    if (type instanceof Type.MapOf map) {
      return "MAP<"
          + map.key()
          + ", "
          + outline(map.value(), fields)
          + (map.valueContainsNull() ? ">" : " NOT NULL>");
    }
    return type.toString();
  }

  private static String join(List<?> items) {
    return items.stream().map(Object::toString).collect(Collectors.joining(", "));
  }
}
