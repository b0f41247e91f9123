package dev.tarn.engine.load;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Conversion;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.input.PlainCsv;
import dev.tarn.engine.value.DecimalMark;
import java.util.UUID;

/**
 * Reads a CSV field in SQL, if it is written in the plainest way, where it has one meaning and
 * DuckDB's cast loses nothing. {@link CellValues} would give each such field the same value.
 *
 * @param value the SQL that gives the value, or null where the text is none
 * @param isPlain the SQL that tells whether that value may be used
 */
record PlainText(String value, String isPlain) {
  private static final String DAY = "[1-9]\\d{3}-\\d\\d-\\d\\d";
  private static final String CLOCK = "([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d";
  private static final String ZONE = "(Z|[+-](0\\d|1[0-7])(:?[0-5]\\d)?)";

  /** No leading zero, and no bare exponent after a whole number, as in the code 12E3. */
  private static final String NUMBER =
      "-?(0|[1-9]\\d*)(\\.\\d+([eE]%1$s)?|(\\.\\d+)?[eE][+-]%1$s)?";

  /** With an exponent that can neither overflow nor underflow. */
  private static final String MODEST_NUMBER = NUMBER.formatted("\\d\\d?");

  private static final String ANY_NUMBER = NUMBER.formatted("\\d{1,3}") + "|NaN|-?Infinity";

  /** Every number of so many digits survives as a double. */
  private static final int DOUBLE_DIGITS = 15;

  /**
   * Works out both.
   *
   * @param named what {@code isPlain} is to call the value
   * @param inferring whether only what infers this type counts, and not all that it can hold
   */
  static PlainText of(
      String text,
      String named,
      Type type,
      PlainCsv file,
      CsvFunctions functions,
      boolean inferring)
      throws Declined {
    if (type.equals(Type.NULL)) {
      return new PlainText("NULL", "false");
    }
    String cast = "TRY_CAST(%s AS %s)".formatted(text, Sql.type(type));
    String spelled = "CAST(%s AS VARCHAR)".formatted(named);
    String sameText = spelled + " = " + text;
    if (CellValues.NUMBERS.contains(type.kind())) {
      requireDecimalPoint(type, file);
    }
    return switch (type.kind()) {
      case STRING, CHAR, VARCHAR ->
          new PlainText(
              Conversion.BY_POSITION.value(
                  text, Column.of(text, Type.STRING), Column.of(text, type)),
              "true");
      case UUID -> new PlainText(cast, sameText);
      // Data frames write 7 as 7.0 once a column has a null.
      case BYTE, SHORT, INT, LONG ->
          new PlainText(
              cast,
              inferring || file.input().options().decimalMark() == DecimalMark.COMMA
                  ? sameText
                  : either(sameText, spelled + " || '.0' = " + text));
      // DuckDB's other words for them, such as yes and 0, are all shorter.
      case BOOLEAN -> new PlainText(cast, inferring ? "strlen(%s) >= 4".formatted(text) : "true");
      // The value is spelled with every digit of its scale, of which the text may leave out zeros.
      case DECIMAL ->
          new PlainText(
              cast,
              either(
                  sameText,
                  either(
                      "starts_with(%s, %s) AND NOT ends_with(%2$s, '.')".formatted(spelled, text),
                      "starts_with('-' || %s, %s) AND starts_with(%2$s, '-0.0')"
                          .formatted(spelled, text))));
      case FLOAT -> new PlainText(cast, floating(text, sameText, functions.fitsFloat()));
      case DOUBLE ->
          new PlainText(
              cast,
              either(
                  "strlen(%s) <= %s AND %s"
                      .formatted(text, DOUBLE_DIGITS, Sql.matches(text, MODEST_NUMBER)),
                  floating(text, sameText, functions.fitsDouble())));
      case DATE -> new PlainText(cast, "strlen(%s) = 10 AND %s".formatted(text, sameText));
      case TIME -> new PlainText(cast, Sql.matches(text, clock(type)));
      case TIMESTAMP_NTZ ->
          new PlainText(cast, Sql.matches(text, DAY + "([T ]" + clock(type) + ")?"));
      // An offset takes DuckDB's calendar, which is many times slower.
      case TIMESTAMP ->
          new PlainText(
              "CASE WHEN ends_with(%1$s, 'Z') OR ends_with(%1$s, '+00:00') THEN make_timestamptz(epoch_us(TRY_CAST(%1$s AS TIMESTAMP))) ELSE %2$s END"
                  .formatted(text, cast),
              Sql.matches(text, DAY + "[T ]" + clock(type) + ZONE + (inferring ? "" : "?")));
      case NULL,
          BINARY,
          FIXED,
          ARRAY,
          MAP,
          STRUCT,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          VARIANT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          throw new Declined(type + " has no plain spelling");
    };
  }

  /** Unlike OR, this tries the second only where the first is not true. */
  private static String either(String usual, String rare) {
    return "CASE WHEN %s THEN true ELSE %s END".formatted(usual, rare);
  }

  /**
   * Programs differ in how they spell a binary number, so Java judges what DuckDB would not write.
   */
  private static String floating(String text, String sameText, String fits) {
    return either(
        "%s AND %s <> '-nan'".formatted(sameText, text),
        "CASE WHEN %s THEN %s(%s) ELSE false END"
            .formatted(Sql.matches(text, ANY_NUMBER), fits, text));
  }

  /** Between semicolons, 1.234 may be over a thousand. */
  private static void requireDecimalPoint(Type type, PlainCsv file) throws Declined {
    int scale =
        type instanceof Type.Decimal decimal
            ? decimal.scale()
            : type.equals(Type.FLOAT) || type.equals(Type.DOUBLE) ? Integer.MAX_VALUE : 0;
    DecimalMark mark = file.input().options().decimalMark();
    if (mark == DecimalMark.COMMA
        ? scale > 0
        : mark == null && file.delimiter() == ';' && scale >= 3) {
      throw new Declined("a point may group thousands");
    }
  }

  private static String clock(Type type) throws Declined {
    int precision = ((Type.Temporal) type).precision();
    if (precision > Sql.MICROSECONDS) {
      throw new Declined(type + " has no plain spelling");
    }
    return precision == 0
        ? CLOCK
        : CLOCK + "(\\.\\d{1,%s}0{0,%s})?".formatted(precision, Sql.NANOSECONDS - precision);
  }
}
