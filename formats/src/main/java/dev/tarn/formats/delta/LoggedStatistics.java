package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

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
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A data file's statistics, as the log spells them. A bound that is too tight loses rows from
 * queries, so one that cannot be spelled exactly is widened.
 */
final class LoggedStatistics {
  private static final int MAX_TEXT = 32;
  private static final int LAST_YEAR = 9999;

  /** Some writers pass a decimal through a double, which keeps so many digits. */
  private static final int DOUBLE_DIGITS = 15;

  /** Statistics count milliseconds, and writers drop the rest. */
  private static final Duration UNDER_A_MILLISECOND = Duration.ofNanos(999_999);

  /** Readers expect no bounds of these. */
  private static final Set<Type.Kind> UNBOUNDED =
      EnumSet.of(
          Type.Kind.BOOLEAN,
          Type.Kind.BINARY,
          Type.Kind.ARRAY,
          Type.Kind.MAP,
          Type.Kind.VARIANT,
          Type.Kind.NULL);

  /** The days that the Gregorian calendar skipped, which Kernel parses as ten days later. */
  private static final LocalDate BEFORE_THE_GAP = LocalDate.of(1582, 10, 4);

  private static final LocalDate AFTER_THE_GAP = LocalDate.of(1582, 10, 15);

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final DateTimeFormatter MILLISECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private LoggedStatistics() {}

  /**
   * Covers the first {@code limit} leaves. An array or a map is one; a struct has its fields.
   *
   * <p>A file has the bounds of all these or of none. Where others have bounds, the Python reader
   * of delta-rs 1.5 takes a leaf without them for one that no value can match. Nor does any bound
   * of NaN suit all readers, since Spark ranks it above all numbers and Arrow does not.
   */
  static String spell(FileStatistics statistics, List<Column> columns, int limit) {
    ObjectNode minimums = JSON.objectNode();
    ObjectNode maximums = JSON.objectNode();
    ObjectNode nulls = JSON.objectNode();
    boolean bounded = true;
    for (List<String> leaf : statistics.columns().keySet().stream().limit(limit).toList()) {
      FileStatistics.Values values = requireNonNull(statistics.columns().get(leaf));
      if (values.nulls() != null) {
        set(nulls, leaf, JSON.numberNode(values.nulls()));
      }
      Optional<JsonNode> lower = bound(values.lower(), false);
      Optional<JsonNode> upper = bound(values.upper(), true);
      if (lower.isPresent() && upper.isPresent()) {
        set(minimums, leaf, lower.get());
        set(maximums, leaf, upper.get());
      } else if (!UNBOUNDED.contains(typeAt(leaf, columns).kind())
          && !Objects.equals(values.nulls(), statistics.rows())) {
        bounded = false;
      }
    }
    ObjectNode json = JSON.objectNode().put("numRecords", statistics.rows());
    if (bounded) {
      json.set("minValues", minimums);
      json.set("maxValues", maximums);
    }
    return json.set("nullCount", nulls).toString();
  }

  private static Type typeAt(List<String> path, List<Column> fields) {
    Type type =
        fields.stream()
            .filter(field -> field.name().equals(path.get(0)))
            .findFirst()
            .orElseThrow()
            .type();
    return type instanceof Type.Struct struct
        ? typeAt(path.subList(1, path.size()), struct.fields())
        : type;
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

  /** Empty if there is none that all readers can parse. */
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
      // An infinity comes out as text, as it does from Spark.
      return Optional.of(JSON.numberNode(number));
    }
    if (value instanceof Number number) {
      return Optional.of(JSON.numberNode(number.longValue()));
    }
    if (value instanceof LocalDate day
        && !upper
        && day.isAfter(BEFORE_THE_GAP)
        && day.isBefore(AFTER_THE_GAP)) {
      return bound(BEFORE_THE_GAP, false);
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
    if (time.getYear() < 1 || time.getYear() > LAST_YEAR) {
      return Optional.empty();
    }
    LocalDateTime rounded = upper ? time.plus(UNDER_A_MILLISECOND) : time;
    // The last moment of the last year often stands for "never", and cannot be rounded up.
    String text = rounded.getYear() > LAST_YEAR ? time.toString() : MILLISECONDS.format(rounded);
    return Optional.of(
        value instanceof LocalDate
            ? value.toString()
            : text + (value instanceof Instant ? "Z" : ""));
  }
}
