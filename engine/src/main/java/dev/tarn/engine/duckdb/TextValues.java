package dev.tarn.engine.duckdb;

import dev.tarn.api.type.Type;
import dev.tarn.engine.value.ValueText;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Spells values in SQL just as {@link ValueText} does. */
final class TextValues {
  private TextValues() {}

  static String of(String sql, Type type) throws Declined {
    return of(sql, type, null);
  }

  /** With a {@code period}, such as {@code month}, a date or a timestamp is cut to its start. */
  static String of(String sql, Type type, @Nullable String period) throws Declined {
    return switch (type.kind()) {
      case STRING, CHAR, VARCHAR -> sql;
      case BOOLEAN, BYTE, SHORT, INT, LONG, UUID -> text(sql);
      case DECIMAL -> decimal(sql, (Type.Decimal) type);
      case FLOAT, DOUBLE -> floating(sql);
      case BINARY -> "base64(%s)".formatted(sql);
      case DATE -> inCommonEra(sql, type, text(cut(sql, period) + "::DATE"));
      case TIME -> time(text(sql), "00:00:00".length(), type);
      case TIMESTAMP_NTZ -> inCommonEra(sql, type, timestamp(cut(sql, period), type));
      // Without a zone there is no calendar to consult, which is many times faster.
      case TIMESTAMP ->
          inCommonEra(
              sql,
              type,
              timestamp(cut("make_timestamp(epoch_us(%s))".formatted(sql), period), type)
                  + " || 'Z'");
      case NULL,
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
          throw new Declined("it cannot spell " + type);
    };
  }

  private static String text(String sql) {
    return "CAST(%s AS VARCHAR)".formatted(sql);
  }

  private static String cut(String sql, @Nullable String period) {
    return period == null ? sql : "date_trunc('%s', %s)".formatted(period, sql);
  }

  /** DuckDB leaves out the zero before the point if the type has no digit there. */
  private static String decimal(String sql, Type.Decimal type) {
    return type.precision() > type.scale()
        ? text(sql)
        : "replace(%s, '.', '0.')".formatted(text(sql));
  }

  /**
   * Both give few digits that read back the same, but turn to an exponent at other sizes. For some
   * large numbers DuckDB gives a digit or two more than it has to.
   */
  private static String floating(String sql) {
    String shortest = text("abs(%s)".formatted(sql));
    // Java gives at least two digits, and for the very smallest numbers the second is not zero.
    String written =
        "if(%s, printf('%%.1e', abs(%s)), %s)"
            .formatted(Sql.matches(shortest, "\\de.*"), sql, shortest);
    String mantissa = "split_part(w, 'e', 1)";
    String digits = "replace(%s, '.', '')".formatted(mantissa);
    String exponent =
        "coalesce(TRY_CAST(split_part(w, 'e', 2) AS INTEGER), 0) + strlen(split_part(w, '.', 1)) - strlen(%1$s) + strlen(ltrim(%1$s, '0')) - 1"
            .formatted(digits);
    String scientific =
        "left(trim(%1$s, '0'), 1) || '.' || coalesce(nullif(substr(trim(%1$s, '0'), 2), ''), '0') || 'E' || (%2$s)"
            .formatted(digits, exponent);
    return """
        CASE WHEN %1$s IS NULL OR %1$s = 0 OR (abs(%1$s) >= 0.001 AND abs(%1$s) < 10000000) THEN %2$s
        WHEN isnan(%1$s) THEN 'NaN'
        ELSE if(%1$s < 0, '-', '') || if(isinf(%1$s), 'Infinity', list_transform([%3$s], lambda w: %4$s)[1])
        END"""
        .formatted(sql, text(sql), written, scientific);
  }

  private static String timestamp(String sql, Type type) throws Declined {
    return time("replace(%s, ' ', 'T')".formatted(text(sql)), "2030-01-01T00:00:00".length(), type);
  }

  /** Java writes a fraction of a second in groups of three digits. */
  private static String time(String text, int seconds, Type type) throws Declined {
    if (((Type.Temporal) type).precision() > Sql.MICROSECONDS) {
      throw new Declined("it cannot spell " + type);
    }
    return "(%1$s || repeat('0', (%2$s - strlen(%1$s)) %% 3 * (strlen(%1$s) > %3$s)::INTEGER))"
        .formatted(text, seconds + ".000000".length(), seconds);
  }

  /** The two spell other years differently. */
  private static String inCommonEra(String sql, Type type, String text) throws Declined {
    return Sql.checked(
        text,
        "%1$s IS NULL OR (%1$s >= '0001-01-01'::%2$s AND %1$s < '10000-01-01'::%2$s)"
            .formatted(sql, Sql.type(type)));
  }
}
