package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.Filter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A condition on one column, and the ids of the rows that meet it.
 *
 * @param operator {@code =}, {@code <=}, {@code >=}, {@code null}, {@code not null} or {@code nan}
 * @param operand the id of the row whose value the column is compared with
 * @param ids as Spark has it, with NaN above all numbers
 */
record RowFilter(String column, String operator, int operand, List<Integer> ids) {
  /** For each simple column, those that a file's bounds or counts only just let through. */
  static List<RowFilter> of(RandomTable table) {
    List<Row> rows = table.rows();
    List<RowFilter> filters = new ArrayList<>();
    for (Column column : table.columns) {
      Type type = column.type();
      if (type instanceof Type.Struct
          || type instanceof Type.ArrayOf
          || type instanceof Type.MapOf) {
        continue;
      }
      int index = table.columns.indexOf(column);
      List<Object> values = rows.stream().map(row -> row.get(index)).toList();
      String name = column.name();
      filters.add(new RowFilter(name, "null", 0, ids(values, value -> value == null)));
      filters.add(new RowFilter(name, "not null", 0, ids(values, value -> value != null)));
      if (type.equals(Type.FLOAT) || type.equals(Type.DOUBLE)) {
        filters.add(new RowFilter(name, "nan", 0, ids(values, RowFilter::isNan)));
      }
      List<Integer> sorted = new ArrayList<>(ids(values, RowFilter::isOperand));
      if (!sorted.isEmpty()) {
        filters.add(compare(name, values, "=", table.pick(sorted)));
      }
      // Readers do not agree on an order of UUIDs.
      if (!sorted.isEmpty() && !type.equals(Type.UUID) && !type.equals(Type.BOOLEAN)) {
        sorted.sort(Comparator.comparing(values::get, RowFilter::order));
        filters.add(compare(name, values, "<=", sorted.get(0)));
        filters.add(compare(name, values, ">=", sorted.get(sorted.size() - 1)));
      }
    }
    return filters;
  }

  /** The condition by which Tarn passes over files. */
  Filter in(RandomTable table) {
    int index = table.columns.stream().map(Column::name).toList().indexOf(column);
    Object value = table.rows().get(operand).get(index);
    return switch (operator) {
      case "=" -> new Filter.Compare(column, Filter.Operator.EQUAL, value);
      case "<=" -> new Filter.Compare(column, Filter.Operator.AT_MOST, value);
      case ">=" -> new Filter.Compare(column, Filter.Operator.AT_LEAST, value);
      default -> new Filter.IsNull(column, operator.equals("null"));
    };
  }

  private static RowFilter compare(String name, List<Object> values, String operator, int id) {
    Predicate<Object> meets =
        value -> {
          int order = order(value, values.get(id));
          return order == 0 || operator.equals(order < 0 ? "<=" : ">=");
        };
    return new RowFilter(
        name, operator, id, ids(values, value -> value != null && meets.test(value)));
  }

  /** Python has no far dates, and readers differ on whether the two zeros are equal. */
  private static boolean isOperand(Object value) {
    return value != null
        && AwkwardValues.isTame(value)
        && !List.of(0f, -0f, 0d, -0d).contains(value);
  }

  private static boolean isNan(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  private static List<Integer> ids(List<Object> values, Predicate<Object> wanted) {
    return IntStream.range(0, values.size())
        .filter(id -> wanted.test(values.get(id)))
        .boxed()
        .toList();
  }

  @SuppressWarnings("unchecked")
  private static int order(Object left, Object right) {
    if (left instanceof String text) {
      return order(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
    }
    return left instanceof byte[] bytes
        ? Arrays.compareUnsigned(bytes, (byte[]) right)
        : ((Comparable<Object>) left).compareTo(right);
  }
}
