package dev.tarn.engine.sql;

import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Sql;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/**
 * Dates and times as the counts that DuckDB keeps them as. JDBC's own classes would pass them
 * through this machine's zone and the Julian calendar.
 */
public final class TimeCounts {
  private TimeCounts() {}

  public static boolean isCounted(Type type) {
    return type.equals(Type.DATE) || type instanceof Type.Temporal;
  }

  /** The SQL for a value's count, which is null for an infinite one. */
  public static String count(String value, Type type) {
    if (type.equals(Type.DATE)) {
      return "date_diff('day', DATE '1970-01-01', %s)".formatted(value);
    }
    return "epoch_%s(%s)".formatted(inNanos(type) ? "ns" : "us", value);
  }

  /** Whether Java has a value for it. DuckDB also has the infinities, and the time 24:00. */
  static boolean hasValue(Type type, long count) {
    if (type.kind() == Type.Kind.TIME) {
      return count < TimeUnit.DAYS.toMicros(1);
    }
    long infinity = type.equals(Type.DATE) ? Integer.MAX_VALUE : Long.MAX_VALUE;
    return -infinity < count && count < infinity;
  }

  public static Object value(Type type, long count) {
    if (type.equals(Type.DATE)) {
      return LocalDate.ofEpochDay(count);
    }
    Instant instant =
        Instant.EPOCH.plus(count, inNanos(type) ? ChronoUnit.NANOS : ChronoUnit.MICROS);
    if (type.kind() == Type.Kind.TIME) {
      return LocalTime.ofInstant(instant, ZoneOffset.UTC);
    }
    return type.kind() == Type.Kind.TIMESTAMP
        ? instant
        : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  private static boolean inNanos(Type type) {
    return ((Type.Temporal) type).precision() > Sql.MICROSECONDS;
  }
}
