package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.util.RawValue;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The least and the greatest value of a column, as a log spells them. A bound that is too tight
 * loses rows from queries, so one that cannot be spelled exactly is widened or left out.
 */
final class Bounds {
  private static final int MAX_TEXT = 32;
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final DateTimeFormatter MILLISECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private @Nullable Object least;
  private @Nullable Object greatest;

  /** Takes in a value of the column. Booleans, bytes, arrays and maps have no bounds. */
  void add(Object value) {
    if (!(value instanceof Comparable) || value instanceof Boolean) {
      return;
    }
    if (least == null || compare(value, least) < 0) {
      least = value;
    }
    if (greatest == null || compare(value, greatest) > 0) {
      greatest = value;
    }
  }

  Optional<JsonNode> lower() {
    // Readers differ on where NaN sorts, so a column that has one gets no bound at either end.
    return least == null
            || (greatest instanceof Number number && Double.isNaN(number.doubleValue()))
        ? Optional.empty()
        : spell(least, false);
  }

  Optional<JsonNode> upper() {
    return greatest == null ? Optional.empty() : spell(greatest, true);
  }

  private static int compare(Object left, Object right) {
    if (left instanceof String text) {
      return compareCodePoints(text, (String) right);
    }
    if (left instanceof BigDecimal decimal) {
      return decimal.compareTo((BigDecimal) right);
    }
    if (left instanceof Float || left instanceof Double) {
      return Double.compare(((Number) left).doubleValue(), ((Number) right).doubleValue());
    }
    if (left instanceof Number number) {
      return Long.compare(number.longValue(), ((Number) right).longValue());
    }
    return left instanceof LocalDate date
        ? date.compareTo((LocalDate) right)
        : time(left).compareTo(time(right));
  }

  /** The order of UTF-8 bytes. Java's own puts emoji before the last characters of 16 bits. */
  private static int compareCodePoints(String left, String right) {
    for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  private static Instant time(Object value) {
    if (value instanceof LocalDate date) {
      return Instant.EPOCH.plus(date.toEpochDay(), ChronoUnit.DAYS);
    }
    return value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : (Instant) value;
  }

  private static Optional<JsonNode> spell(Object value, boolean upper) {
    if (value instanceof String text) {
      return shorten(text, upper).map(JSON::textNode);
    }
    if (value instanceof BigDecimal decimal) {
      return Optional.of(JSON.rawValueNode(new RawValue(decimal.toPlainString())));
    }
    if (value instanceof Float || value instanceof Double) {
      // A float goes as the double that it equals, which stays a bound if the column is widened.
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) ? Optional.of(JSON.numberNode(number)) : Optional.empty();
    }
    if (value instanceof Number number) {
      return Optional.of(JSON.numberNode(number.longValue()));
    }
    return spellTime(value, upper).map(JSON::textNode);
  }

  private static Optional<String> shorten(String text, boolean upper) {
    if (text.codePointCount(0, text.length()) <= MAX_TEXT) {
      return Optional.of(text);
    }
    int end = text.offsetByCodePoints(0, MAX_TEXT);
    if (!upper) {
      return Optional.of(text.substring(0, end));
    }
    return text.codePointAt(end) == Character.MAX_CODE_POINT
        ? Optional.empty()
        : Optional.of(text.substring(0, end) + Character.toString(Character.MAX_CODE_POINT));
  }

  private static Optional<String> spellTime(Object value, boolean upper) {
    // Statistics count milliseconds, and the format drops the rest.
    LocalDateTime time =
        LocalDateTime.ofInstant(time(value).plusNanos(upper ? 999_999 : 0), ZoneOffset.UTC);
    if (time.getYear() < 1 || time.getYear() > 9999) {
      return Optional.empty();
    }
    return Optional.of(
        value instanceof LocalDate
            ? value.toString()
            : MILLISECONDS.format(time) + (value instanceof Instant ? "Z" : ""));
  }
}
