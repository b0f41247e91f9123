package dev.tarn.formats.table;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.spi.Condition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.values.PartitionText;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A {@link Filter} on its way to a source. What cannot go there is left out, which keeps more rows.
 */
public final class Conditions {
  private static final Condition ALL = new Condition.And(List.of());
  private static final int MOST_PARTS = 2000;
  private static final int MOST_LEVELS = 32;

  private Conditions() {}

  /** The filter, for a table with these columns. */
  public static Condition of(Filter filter, List<Column> columns) {
    return of(Filter.fitted(filter, columns), columns, MOST_LEVELS);
  }

  /** The way back, as far as the condition fits the columns that the table has now. */
  public static Filter toFilter(Condition condition, List<Column> columns) {
    if (condition instanceof Condition.And and) {
      return new Filter.And(and.parts().stream().map(part -> toFilter(part, columns)).toList());
    }
    if (condition instanceof Condition.Or or) {
      return new Filter.Or(or.parts().stream().map(part -> toFilter(part, columns)).toList());
    }
    if (condition instanceof Condition.IsNull test) {
      return typeOf(test.column(), columns).isEmpty()
          ? Filter.ALL
          : new Filter.IsNull(test.column(), test.wanted());
    }
    Condition.Compare compare = (Condition.Compare) condition;
    Type type = compare.type();
    if (typeOf(compare.column(), columns).filter(now -> now.kind() == type.kind()).isEmpty()) {
      return toFilter(new Condition.IsNull(compare.column(), false), columns);
    }
    try {
      return new Filter.Compare(
          compare.column(),
          Filter.Operator.valueOf(compare.operator()),
          parse(type, compare.value()));
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new InvalidArgumentException(
          "The condition on '%s' needs an operator such as EQUAL, and a value of the type %s."
              .formatted(compare.column(), type),
          e);
    }
  }

  private static Object parse(Type type, String text) {
    if (type.kind() == Type.Kind.DECIMAL && !text.matches("-?[\\d.]{1,80}")) {
      // An exponent could stand for any number of digits.
      throw new NumberFormatException(text);
    }
    if (type.kind() == Type.Kind.TIME) {
      return LocalTime.parse(text);
    }
    return type.equals(Type.UUID) ? UUID.fromString(text) : PartitionText.parse(type, text);
  }

  private static Condition of(Filter filter, List<Column> columns, int levels) {
    if (filter instanceof Filter.IsNull test) {
      return new Condition.IsNull(test.column(), test.wanted());
    }
    if (filter instanceof Filter.Compare compare) {
      return new Condition.Compare(
          compare.column(),
          typeOf(compare.column(), columns).orElseThrow(),
          compare.operator().name(),
          compare.value() instanceof BigDecimal number
              ? number.toPlainString()
              : compare.value().toString());
    }
    List<Filter> parts =
        filter instanceof Filter.And and ? and.parts() : ((Filter.Or) filter).parts();
    if (levels == 0 || parts.size() > MOST_PARTS) {
      return ALL;
    }
    List<Condition> each = parts.stream().map(part -> of(part, columns, levels - 1)).toList();
    return filter instanceof Filter.And ? new Condition.And(each) : new Condition.Or(each);
  }

  private static Optional<Type> typeOf(String name, List<Column> columns) {
    return columns.stream()
        .filter(column -> column.name().equals(name))
        .map(Column::type)
        .findFirst();
  }
}
