package dev.tarn.core.definitions;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.ViewDefinition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What holds for columns and layouts in every format. */
public final class Columns {
  private static final int MAX_FIELDS = 10_000;
  private static final int MAX_DEPTH = 32;

  private int fields;

  private Columns() {}

  public static void check(List<Column> columns) {
    new Columns().checkFields(columns, "", 1);
  }

  public static void check(ViewDefinition view) {
    Limits.check(view.comment(), view.properties());
    check(view.query().columns());
  }

  public static void check(TableDefinition table) {
    Limits.check(table.comment(), table.properties());
    check(table.columns());
    Layout layout = table.layout();
    Set<Expression> partitions = new HashSet<>();
    for (Expression partition : layout.partitioning()) {
      if (!partitions.add(partition)) {
        throw new InvalidArgumentException(
            "The table is partitioned by '" + partition + "' twice.");
      }
    }
    if (table.columns().isEmpty()) {
      // The columns are still to come from the table's files, and its format compares the layout.
      return;
    }
    List<Expression> terms = new ArrayList<>(layout.partitioning());
    layout.sortOrders().forEach(order -> terms.add(order.term()));
    terms.addAll(layout.distribution().terms());
    layout.indexes().forEach(index -> terms.addAll(index.fields()));
    terms.forEach(term -> checkReferences(term, table.columns()));
  }

  private void checkFields(List<Column> columns, String prefix, int depth) {
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      String path = prefix + column.name();
      if (!names.add(column.name())) {
        throw new InvalidArgumentException("The column '" + path + "' is declared twice.");
      }
      if (++fields > MAX_FIELDS) {
        throw new InvalidArgumentException(
            "There may be at most " + MAX_FIELDS + " columns, nested fields included.");
      }
      Limits.check(column.comment(), Map.of());
      checkType(column.type(), path, depth);
    }
  }

  private void checkType(Type type, String path, int depth) {
    if (depth > MAX_DEPTH) {
      throw new InvalidArgumentException(
          "The column '%s' nests more than %s deep.".formatted(path, MAX_DEPTH));
    }
    if (type instanceof Type.Struct struct) {
      checkFields(struct.fields(), path + ".", depth + 1);
    } else if (type instanceof Type.ArrayOf array) {
      checkType(array.element(), path, depth + 1);
    } else if (type instanceof Type.MapOf map) {
      checkType(map.key(), path, depth + 1);
      checkType(map.value(), path, depth + 1);
    } else if (type instanceof Type.Union union) {
      union.alternatives().forEach(alternative -> checkType(alternative, path, depth + 1));
    }
  }

  private static void checkReferences(Expression term, List<Column> columns) {
    if (term instanceof Expression.Call call) {
      call.arguments().forEach(argument -> checkReferences(argument, columns));
    } else if (term instanceof Expression.Field field && !resolves(field.path(), columns)) {
      throw new InvalidArgumentException(
          "The table is partitioned, sorted or keyed by '"
              + field
              + "', which is not one of its columns.");
    }
  }

  private static boolean resolves(List<String> path, List<Column> columns) {
    List<String> rest = path.subList(1, path.size());
    return columns.stream()
        .filter(column -> column.name().equals(path.get(0)))
        .anyMatch(
            column ->
                rest.isEmpty()
                    || (column.type() instanceof Type.Struct struct
                        && resolves(rest, struct.fields())));
  }
}
