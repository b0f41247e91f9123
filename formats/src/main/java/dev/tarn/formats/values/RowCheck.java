package dev.tarn.formats.values;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Checks that rows fit their columns exactly. Nothing is rounded or cut. What comes back differs
 * only in form: a decimal has its column's scale, and a CHAR is padded to its length.
 */
public final class RowCheck {
  private static final int MAX_SHOWN = 60;
  private static final Instant EARLIEST = EpochMicros.toInstant(Long.MIN_VALUE);
  private static final Instant LATEST = EpochMicros.toInstant(Long.MAX_VALUE);

  private static final Instant EARLIEST_IN_NANOS = EpochNanos.toInstant(Long.MIN_VALUE);
  private static final Instant LATEST_IN_NANOS = EpochNanos.toInstant(Long.MAX_VALUE);

  private final Function<Row, Row> check;

  /**
   * Prepares the check.
   *
   * @throws UnsupportedException if a column's type has no values that a {@link Row} can hold
   */
  public RowCheck(List<Column> columns) {
    this.check = fields("", columns);
  }

  /**
   * Refuses columns whose values a {@link Row} cannot hold.
   *
   * @throws UnsupportedException naming the first such column
   */
  public static void requireRepresentable(List<Column> columns) {
    columns.forEach(column -> values(column.quotedName(), column.type()));
  }

  /**
   * The row in the form that is stored.
   *
   * @throws InvalidArgumentException with a clause that names the column and the fault
   */
  public Row conform(Row row) {
    return check.apply(row);
  }

  /** Checks the values at one place in a row. */
  private interface Check {
    @Nullable Object conform(@Nullable Object value);
  }

  private static Function<Row, Row> fields(String path, List<Column> columns) {
    String prefix = path.isEmpty() ? "" : path + ".";
    List<Check> checks =
        columns.stream()
            .map(column -> place(prefix + column.quotedName(), column.type(), column.nullable()))
            .toList();
    return row -> {
      if (row.size() != checks.size()) {
        throw new InvalidArgumentException(
            "%s needs %s values, not %s"
                .formatted(path.isEmpty() ? "a row" : "column " + path, checks.size(), row.size()));
      }
      @Nullable Object[] values = new Object[checks.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = checks.get(i).conform(row.get(i));
      }
      return Row.of(values);
    };
  }

  private static Check place(String path, Type type, boolean nullable) {
    UnaryOperator<Object> values = values(path, type);
    return value -> {
      if (value == null && !nullable) {
        throw new InvalidArgumentException("column " + path + " is NOT NULL, but has no value");
      }
      return value == null ? null : values.apply(value);
    };
  }

  private static UnaryOperator<Object> values(String path, Type type) {
    Place at = new Place(path, type);
    return switch (type.kind()) {
      case BOOLEAN -> value -> at.as(Boolean.class, value);
      case BYTE -> value -> at.as(Byte.class, value);
      case SHORT -> value -> at.as(Short.class, value);
      case INT -> value -> at.as(Integer.class, value);
      case LONG -> value -> at.as(Long.class, value);
      case FLOAT -> value -> at.as(Float.class, value);
      case DOUBLE -> value -> at.as(Double.class, value);
      case UUID -> value -> at.as(UUID.class, value);
      case BINARY, FIXED -> value -> at.bytes(at.as(byte[].class, value));
      case DECIMAL -> value -> at.decimal(at.as(BigDecimal.class, value));
      case STRING, CHAR, VARCHAR -> value -> at.text(at.as(String.class, value));
      case DATE -> value -> at.date(at.as(LocalDate.class, value));
      case TIME -> value -> at.time(at.as(LocalTime.class, value));
      case TIMESTAMP -> value -> at.timestamp(at.as(Instant.class, value));
      case TIMESTAMP_NTZ -> value -> at.timestamp(at.as(LocalDateTime.class, value));
      case ARRAY -> arrays(at, (Type.ArrayOf) type);
      case MAP -> maps(at, (Type.MapOf) type);
      case STRUCT -> {
        Function<Row, Row> fields = fields(path, ((Type.Struct) type).fields());
        yield value -> fields.apply(at.as(Row.class, value));
      }
      case NULL ->
          value -> {
            throw at.misfit(value, "is not null");
          };
      case UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          VARIANT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          throw new UnsupportedException(
              "column %s is %s, whose values Tarn cannot read or write".formatted(path, type));
    };
  }

  private static UnaryOperator<Object> arrays(Place at, Type.ArrayOf type) {
    Check element = place(at.path() + ".element", type.element(), type.containsNull());
    return value -> {
      List<?> elements = at.as(List.class, value);
      return elements.stream().map(element::conform).toList();
    };
  }

  private static UnaryOperator<Object> maps(Place at, Type.MapOf type) {
    Check keyCheck = place(at.path() + ".key", type.key(), false);
    Check valueCheck = place(at.path() + ".value", type.value(), type.valueContainsNull());
    return value -> {
      Map<?, ?> entries = at.as(Map.class, value);
      Map<@Nullable Object, @Nullable Object> conformed = new LinkedHashMap<>();
      // Keys that differ in Java may be one key when stored: 1.0 and 1.00, or two byte arrays.
      Set<Row> seen = new HashSet<>();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        Object key = keyCheck.conform(entry.getKey());
        Row content = Row.of(key);
        if (!seen.add(content)) {
          throw at.misfit(content, "is a key twice");
        }
        conformed.put(key, valueCheck.conform(entry.getValue()));
      }
      return conformed;
    };
  }

  /** A column, or a place nested in one. */
  private record Place(String path, Type type) {
    <T> T as(Class<T> wanted, Object value) {
      if (!wanted.isInstance(value)) {
        throw misfit(
            value,
            "has the class %s, not %s".formatted(value.getClass().getName(), wanted.getTypeName()));
      }
      return wanted.cast(value);
    }

    byte[] bytes(byte[] bytes) {
      if (type instanceof Type.Sized fixed && bytes.length != fixed.length()) {
        throw misfit(HexFormat.of().formatHex(bytes), "has " + bytes.length + " bytes");
      }
      return bytes;
    }

    BigDecimal decimal(BigDecimal value) {
      Type.Decimal decimal = (Type.Decimal) type;
      // Before rescaling, which for 1E+999999999 would write out every digit.
      if (value.signum() != 0
          && (long) value.precision() - value.scale() > decimal.precision() - decimal.scale()) {
        throw misfit(value, "has too many digits before the point");
      }
      if (value.scale() > decimal.scale() && value.stripTrailingZeros().scale() > decimal.scale()) {
        throw misfit(value, "has too many digits after the point");
      }
      return value.setScale(decimal.scale(), RoundingMode.UNNECESSARY);
    }

    String text(String text) {
      int length = 0;
      for (int i = 0; i < text.length(); length++) {
        int next = text.codePointAt(i);
        if (next >= Character.MIN_SURROGATE && next <= Character.MAX_SURROGATE) {
          throw misfit(text, "has half of a surrogate pair, which UTF-8 cannot store");
        }
        i += Character.charCount(next);
      }
      if (!(type instanceof Type.Sized sized)) {
        return text;
      }
      if (length > sized.length()) {
        throw misfit(text, "has " + length + " characters");
      }
      return type.kind() == Type.Kind.CHAR ? text + " ".repeat(sized.length() - length) : text;
    }

    LocalDate date(LocalDate date) {
      if (date.toEpochDay() < Integer.MIN_VALUE || date.toEpochDay() > Integer.MAX_VALUE) {
        throw misfit(date, "is out of range");
      }
      return date;
    }

    Object timestamp(TemporalAccessor value) {
      Instant instant =
          value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
      boolean nanos = EpochNanos.neededBy(type);
      if (instant.isBefore(nanos ? EARLIEST_IN_NANOS : EARLIEST)
          || instant.isAfter(nanos ? LATEST_IN_NANOS : LATEST)) {
        throw misfit(value, "is out of range");
      }
      return time(value);
    }

    Object time(TemporalAccessor value) {
      int precision = ((Type.Temporal) type).precision();
      int unit = 1;
      for (int digits = 9; digits > precision; digits--) {
        unit *= 10;
      }
      if (value.get(ChronoField.NANO_OF_SECOND) % unit != 0) {
        throw misfit(value, "has more than " + precision + " digits of a second");
      }
      return value;
    }

    InvalidArgumentException misfit(Object value, String fault) {
      String text = value.toString();
      String shown = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
      return new InvalidArgumentException(
          "column %s is %s, but '%s' %s".formatted(path, type, shown, fault));
    }
  }
}
