package dev.tarn.providers.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.values.PartitionText;
import dev.tarn.providers.jdbc.Clause;
import dev.tarn.providers.jdbc.SqlColumn;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values are read from their text, since the driver's own dates depend on its
 * settings.
 *
 * @param base the first word of its declared type
 */
record MySqlColumn(Column column, String base, Optional<Type> fallback) implements SqlColumn {
  /** The timeout frees the table from a lost reader. A server may have a default limit on rows. */
  static final List<String> SETUP =
      List.of(
          "SET time_zone = '+00:00', net_write_timeout = 600, sql_select_limit = 18446744073709551615",
          "START TRANSACTION READ ONLY");

  private static final Pattern SHAPE =
      Pattern.compile("(?s)(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?(.*)");
  private static final Pattern TEXT = Pattern.compile("(var)?char|\\w*text");
  private static final Pattern GEOMETRY =
      Pattern.compile("geom\\w+|(multi)?(point|linestring|polygon)");
  private static final Type UNSIGNED_LONG = Type.decimal(20, 0);

  static MySqlColumn of(String name, String declared, boolean nullable) {
    Matcher shape = SHAPE.matcher(declared.toLowerCase(Locale.ROOT));
    if (!shape.matches()) {
      throw new IllegalStateException("It gives a column the type " + declared);
    }
    String base = shape.group(1);
    int size = Integer.parseInt(requireNonNullElse(shape.group(2), "0"));
    boolean unsigned = shape.group(4).contains("unsigned");
    Type type =
        switch (base) {
          case "tinyint" -> unsigned ? Type.SHORT : size == 1 ? Type.BOOLEAN : Type.BYTE;
          case "smallint" -> unsigned ? Type.INT : Type.SHORT;
          case "mediumint", "year" -> Type.INT;
          case "int" -> unsigned ? Type.LONG : Type.INT;
          case "bigint" -> unsigned ? UNSIGNED_LONG : Type.LONG;
          case "bit" -> size == 1 ? Type.BOOLEAN : size < 64 ? Type.LONG : UNSIGNED_LONG;
          case "decimal" ->
              size > Type.Decimal.MAX_PRECISION
                  ? Type.decimal(Type.Decimal.MAX_PRECISION, 0)
                  : Type.decimal(size, Integer.parseInt(requireNonNullElse(shape.group(3), "0")));
          case "float" -> Type.FLOAT;
          case "double" -> Type.DOUBLE;
          case "date" -> Type.DATE;
          case "time" -> Type.TIME;
          case "datetime" -> Type.TIMESTAMP_NTZ;
          case "timestamp" -> Type.TIMESTAMP;
          case "char", "varchar" -> size == 0 ? Type.STRING : Type.varchar(size);
          case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector" ->
              Type.BINARY;
          case "uuid" -> Type.UUID;
          default -> Type.STRING;
        };
    // A BOOLEAN is a tinyint that may hold any number, and a TIME may be a span of many days.
    Optional<Type> fallback =
        base.equals("tinyint") && type.equals(Type.BOOLEAN)
            ? Optional.of(Type.BYTE)
            : Optional.of(Type.STRING)
                .filter(
                    text ->
                        base.equals("time")
                            || (base.equals("decimal") && size > Type.Decimal.MAX_PRECISION));
    return new MySqlColumn(
        Column.of(name, type).withNullable(nullable || hasZeroDate(base)), base, fallback);
  }

  private static boolean hasZeroDate(String base) {
    return base.equals("date") || base.equals("datetime") || base.equals("timestamp");
  }

  @Override
  public String selected() {
    if (GEOMETRY.matcher(base).matches()) {
      return "ST_AsText(" + name() + ")";
    }
    return switch (base) {
      case "bit" -> "CAST(" + name() + " AS UNSIGNED)";
      // By itself a FLOAT is sent with only six digits.
      case "float", "double" -> name() + " * 1e0";
      case "tinyint", "year" -> name() + " + 0";
      case "date", "time", "datetime", "timestamp" -> "CAST(" + name() + " AS CHAR)";
      default -> name();
    };
  }

  /** A date of all zeros is MySQL's older way to say that there is none. */
  @Override
  public @Nullable Object read(ResultSet row, int index, Type type) throws SQLException {
    if (type.equals(Type.BINARY)) {
      return row.getBytes(index);
    }
    String text = row.getString(index);
    if (text == null || (hasZeroDate(base) && text.matches("[-0:. ]+"))) {
      return null;
    }
    if (type.equals(Type.BOOLEAN)) {
      if (!text.equals("0") && !text.equals("1")) {
        throw new IllegalArgumentException("Neither 0 nor 1");
      }
      return text.equals("1");
    }
    if (type.equals(Type.TIME)) {
      return LocalTime.parse(text);
    }
    return type.equals(Type.UUID) ? UUID.fromString(text) : PartitionText.parse(type, text);
  }

  @Override
  public Clause isNull(boolean wanted) {
    return wanted && hasZeroDate(base) ? Clause.TRUE : Clause.isNull(name(), wanted);
  }

  /**
   * Floating numbers stay here, since MySQL has no NaN and compares a FLOAT as a DOUBLE. So do
   * times of day, which may be spans, and UUIDs, which MariaDB sorts in its own way.
   */
  @Override
  public Clause compare(Filter.Operator operator, Object value) {
    if (value instanceof String text) {
      return compareText(operator, text);
    }
    // A YEAR would take the constant 30 for 2030.
    String number = base.equals("bit") || base.equals("year") ? selected() : name();
    if (value instanceof Boolean flag) {
      return Clause.compare("(" + number + " <> 0)", operator, "?", flag ? 1 : 0);
    }
    if (value instanceof Number && !(value instanceof Float || value instanceof Double)) {
      return Clause.compare(number, operator, "?", new BigDecimal(value.toString()));
    }
    if (!hasZeroDate(base)) {
      return Clause.TRUE;
    }
    // Outside of its type's range, a constant may be taken for a zero date.
    boolean zoned = value instanceof Instant;
    Object local = zoned ? LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC) : value;
    int year = ((TemporalAccessor) local).get(ChronoField.YEAR);
    return year < (zoned ? 1971 : 1000) || year > (zoned ? 2037 : 9999)
        ? Clause.TRUE
        : Clause.compare(
            name(),
            operator,
            base.equals("date") ? "CAST(? AS DATE)" : "CAST(? AS DATETIME(6))",
            local.toString().replace('T', ' '));
  }

  private Clause compareText(Filter.Operator operator, String text) {
    if (TEXT.matcher(base).matches() && Clause.isPlainEquality(operator, text)) {
      return Clause.compare(name(), operator, "?", text);
    }
    return TEXT.matcher(base).matches() || base.equals("enum") || base.equals("set")
        ? Clause.compare(
            "CAST(CONVERT(%s USING utf8mb4) AS BINARY)".formatted(name()),
            operator,
            "UNHEX(?)",
            HexFormat.of().formatHex(text.getBytes(UTF_8)))
        : Clause.TRUE;
  }

  private String name() {
    return SqlText.name(column.name());
  }
}
