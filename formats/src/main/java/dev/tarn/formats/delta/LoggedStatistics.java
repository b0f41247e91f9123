package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.values.PartitionText;
import dev.tarn.json.Json;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A data file's statistics, as the log spells them. A bound that is too tight loses rows from
 * queries, so one that cannot be spelled exactly is widened or left out.
 */
final class LoggedStatistics {
  private static final int MAX_TEXT = 32;

  /** Some writers pass a decimal through a double, which keeps so many digits. */
  private static final int DOUBLE_DIGITS = 15;

  /** FileStatistics count milliseconds, and writers drop the rest. */
  private static final Duration UNDER_A_MILLISECOND = Duration.ofNanos(999_999);

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final DateTimeFormatter MILLISECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private LoggedStatistics() {}

  /** Covers the first {@code limit} leaves. An array or a map is one; a struct has its fields. */
  static String spell(FileStatistics statistics, int limit) {
    ObjectNode json = JSON.objectNode().put("numRecords", statistics.rows());
    ObjectNode minimums = json.putObject("minValues");
    ObjectNode maximums = json.putObject("maxValues");
    ObjectNode nulls = json.putObject("nullCount");
    statistics.columns().entrySet().stream()
        .limit(limit)
        .forEach(
            leaf -> {
              FileStatistics.Values values = leaf.getValue();
              bound(values.lower(), false).ifPresent(bound -> set(minimums, leaf.getKey(), bound));
              bound(values.upper(), true).ifPresent(bound -> set(maximums, leaf.getKey(), bound));
              if (values.nulls() != null) {
                set(nulls, leaf.getKey(), JSON.numberNode(values.nulls()));
              }
            });
    return json.toString();
  }

  /** Reads any writer's, for the top-level columns. What cannot be understood is unknown. */
  static FileStatistics parse(String text, List<Column> columns, List<Column> stored) {
    JsonNode json;
    try {
      json = Json.parse(text.getBytes(UTF_8), "The statistics");
    } catch (InvalidArgumentException e) {
      return FileStatistics.UNKNOWN;
    }
    Map<List<String>, FileStatistics.Values> values = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      String name = stored.get(i).name();
      Type type = columns.get(i).type();
      values.put(
          List.of(columns.get(i).name()),
          new FileStatistics.Values(
              value(json.path("minValues").path(name), type),
              uncut(value(json.path("maxValues").path(name), type), type),
              count(json.path("nullCount").path(name))));
    }
    return new FileStatistics(count(json.path("numRecords")), values);
  }

  private static @Nullable Long count(JsonNode json) {
    return json.isIntegralNumber() ? json.longValue() : null;
  }

  /** The protocol lets writers cut an upper bound short: a time, and text after a prefix. */
  private static @Nullable Object uncut(@Nullable Object upper, Type type) {
    if (upper instanceof String text && text.length() >= MAX_TEXT) {
      return text + Character.toString(Character.MAX_CODE_POINT);
    }
    return type instanceof Type.Temporal && upper instanceof Temporal time
        ? time.plus(UNDER_A_MILLISECOND)
        : upper;
  }

  private static @Nullable Object value(JsonNode json, Type type) {
    if (!json.isValueNode() || json.isNull() || type.equals(Type.BINARY)) {
      return null;
    }
    try {
      Object value = PartitionText.parse(type, json.asText());
      return value instanceof BigDecimal decimal && decimal.precision() > DOUBLE_DIGITS
          ? null
          : value;
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      return null;
    }
  }

  private static void set(ObjectNode root, List<String> path, JsonNode value) {
    ObjectNode parent = root;
    for (String name : path.subList(0, path.size() - 1)) {
      parent = parent.withObjectProperty(name);
    }
    parent.set(path.get(path.size() - 1), value);
  }

  /** Booleans and bytes have no bounds. */
  private static Optional<JsonNode> bound(@Nullable Object value, boolean upper) {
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
    return value instanceof Temporal time
        ? spellTime(time, upper).map(JSON::textNode)
        : Optional.empty();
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

  private static Optional<String> spellTime(Temporal value, boolean upper) {
    LocalDateTime time =
        value instanceof LocalDate date
            ? date.atStartOfDay()
            : value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : (LocalDateTime) value;
    time = upper ? time.plus(UNDER_A_MILLISECOND) : time;
    if (time.getYear() < 1 || time.getYear() > 9999) {
      return Optional.empty();
    }
    return Optional.of(
        value instanceof LocalDate
            ? value.toString()
            : MILLISECONDS.format(time) + (value instanceof Instant ? "Z" : ""));
  }
}
