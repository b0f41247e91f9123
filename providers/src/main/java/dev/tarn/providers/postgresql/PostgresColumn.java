package dev.tarn.providers.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.Filter;
import dev.tarn.providers.jdbc.Clause;
import dev.tarn.providers.jdbc.SqlColumn;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values are read from their text.
 *
 * @param declared its type, as {@link PostgresTypes} reads it
 */
record PostgresColumn(Column column, Type declared) implements SqlColumn {
  /** The settings decide how values are spelled. The timeout frees the table from a lost reader. */
  static final List<String> SETUP =
      List.of(
          """
          SET TRANSACTION READ ONLY;
          SET LOCAL TimeZone = 'UTC';
          SET LOCAL IntervalStyle = 'postgres';
          SET LOCAL bytea_output = 'hex';
          SET LOCAL extra_float_digits = 3;
          SET LOCAL idle_in_transaction_session_timeout = '10min'
          """);

  /** {@code grid} is whether it was declared as an array of several dimensions. */
  static PostgresColumn of(String name, String type, boolean nullable, boolean grid) {
    Type declared = grid ? new Type.Opaque(Type.Kind.EXTERNAL, type) : PostgresTypes.read(type);
    Type read =
        isWideNumber(declared) ? Type.decimal(Type.Decimal.MAX_PRECISION, 0) : readAs(declared);
    return new PostgresColumn(Column.of(name, read).withNullable(nullable), declared);
  }

  /** A CHAR's padding means nothing in PostgreSQL, and would count in a query here. */
  private static Type readAs(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return Type.array(readAs(array.element()));
    }
    if (type instanceof Type.Temporal) {
      return new Type.Temporal(type.kind(), 6);
    }
    if (type instanceof Type.Sized sized) {
      return Type.varchar(sized.length());
    }
    return type instanceof Type.Opaque ? Type.STRING : type;
  }

  private static boolean isWideNumber(Type type) {
    return type instanceof Type.Opaque opaque && opaque.text().matches("numeric(\\([-\\d,]+\\))?");
  }

  @Override
  public Optional<Type> fallback() {
    return isWideNumber(declared) ? Optional.of(Type.STRING) : Optional.empty();
  }

  @Override
  public String selected() {
    if (declared.equals(Type.BINARY)) {
      return name();
    }
    return name() + (declared instanceof Type.ArrayOf ? "::text[]" : "::text");
  }

  @Override
  public @Nullable Object read(ResultSet row, int index, Type type) throws SQLException {
    if (type.equals(Type.BINARY)) {
      return row.getBytes(index);
    }
    if (!(type instanceof Type.ArrayOf array)) {
      return PostgresValues.parse(type, row.getString(index));
    }
    java.sql.Array stored = row.getArray(index);
    if (stored == null) {
      return null;
    }
    if (!(stored.getArray() instanceof String[] texts)) {
      throw new IllegalArgumentException("It has several dimensions");
    }
    return Stream.of(texts).map(text -> PostgresValues.parse(array.element(), text)).toList();
  }

  /**
   * A composite value is null or not by its fields, and may be neither. Its text is one of the two.
   */
  @Override
  public Clause isNull(boolean wanted) {
    return Clause.isNull(declared instanceof Type.Opaque ? selected() : name(), wanted);
  }

  /** PostgreSQL orders NaN, zeros and infinities as a query here does. */
  @Override
  public Clause compare(Filter.Operator operator, Object value) {
    if (value instanceof String text) {
      boolean isText = !(declared instanceof Type.Opaque);
      return Clause.isPlainEquality(operator, text)
          ? Clause.compare(isText ? name() : selected() + " COLLATE \"C\"", operator, "?", text)
          : Clause.compare(
              "convert_to(%s, 'UTF8')".formatted(selected()),
              operator,
              "decode(?, 'hex')",
              HexFormat.of().formatHex(text.getBytes(UTF_8)));
    }
    // A cast to the column's own precision would round the value.
    String type =
        value instanceof BigDecimal ? "numeric" : PostgresTypes.write(column.type(), column.name());
    return PostgresValues.spell(value)
        .map(text -> Clause.compare(name(), operator, "CAST(? AS " + type + ")", text))
        .orElse(Clause.TRUE);
  }

  private String name() {
    return Quotes.name(column.name());
  }
}
