package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text that stands for a partition's value in the log, and in the name of its folder. */
final class PartitionValues {
  private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";
  private static final int MAX_FOLDER_PART = 100;
  private static final Pattern ESCAPED_BYTES = Pattern.compile("(?:\\\\u00\\p{XDigit}{2})++");
  private static final DateTimeFormatter ZONED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT);
  private static final DateTimeFormatter LOCAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
  private static final DateTimeFormatter ANY_TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT);

  private PartitionValues() {}

  static boolean canHold(Type type) {
    return !(type instanceof Type.Struct
        || type instanceof Type.ArrayOf
        || type instanceof Type.MapOf
        || type.equals(Type.VARIANT));
  }

  /** Reads any writer's spelling. The protocol makes empty text null, whatever the type. */
  static @Nullable Object parse(Column column, @Nullable String text) {
    if (text == null || text.isEmpty()) {
      return null;
    }
    try {
      return parse(column.type(), text);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new StorageException(
          "its log gives partition column %s the value '%s', which is no %s"
              .formatted(column.quotedName(), text, column.type()),
          e);
    }
  }

  /**
   * Spells a value that fits its column.
   *
   * @throws InvalidArgumentException if readers would not get the same value back
   */
  static @Nullable String format(Column column, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    String text = spell(column, value);
    if (text.isEmpty()) {
      throw refusal(column, "an empty value, which Delta would read back as null");
    }
    return text;
  }

  /**
   * A folder name in ASCII, whatever the locale. Only the log says what a file's values are, so a
   * long name is cut short, and partitions may share a folder.
   */
  static String folder(String column, @Nullable String text) {
    return escape(column) + "=" + (text == null ? NULL_FOLDER : escape(text));
  }

  private static Object parse(Type type, String text) {
    return switch (type.kind()) {
      case BOOLEAN -> parseBoolean(text);
      case BYTE -> Byte.valueOf(text);
      case SHORT -> Short.valueOf(text);
      case INT -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(javaSpelling(text));
      case DOUBLE -> Double.valueOf(javaSpelling(text));
      case DECIMAL ->
          new BigDecimal(text).setScale(((Type.Decimal) type).scale(), RoundingMode.UNNECESSARY);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> parseTimestamp(text).toInstant();
      case TIMESTAMP_NTZ -> parseTimestamp(text).toLocalDateTime();
      case STRING, CHAR, VARCHAR -> text;
      case BINARY -> parseBytes(text);
      case NULL,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          TIME,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          FIXED,
          UUID,
          VARIANT,
          ARRAY,
          MAP,
          STRUCT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          throw new IllegalArgumentException("Delta has no partitions of type " + type);
    };
  }

  private static boolean parseBoolean(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("Neither true nor false: " + text);
    }
    return Boolean.parseBoolean(text);
  }

  /** Spark writes the bytes as UTF-8 text. Delta's Rust library spells out an escape for each. */
  private static byte[] parseBytes(String text) {
    return ESCAPED_BYTES.matcher(text).matches()
        ? HexFormat.of().parseHex(text.replace("\\u00", ""))
        : text.getBytes(UTF_8);
  }

  /** Writers in Rust and Python have their own words for what is not a finite number. */
  private static String javaSpelling(String number) {
    return switch (number.toLowerCase(Locale.ROOT)) {
      case "inf", "+inf" -> "Infinity";
      case "-inf" -> "-Infinity";
      case "nan" -> "NaN";
      default -> number;
    };
  }

  /** With no offset the writer's zone is unknown, and UTC is taken. A date was widened. */
  private static OffsetDateTime parseTimestamp(String text) {
    TemporalAccessor parsed =
        ANY_TIMESTAMP.parseBest(
            text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from, LocalDate::from);
    if (parsed instanceof OffsetDateTime zoned) {
      return zoned;
    }
    return (parsed instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) parsed)
        .atOffset(ZoneOffset.UTC);
  }

  private static String spell(Column column, Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof LocalDate date) {
      return spellTime(column, date.atStartOfDay(), DateTimeFormatter.ISO_LOCAL_DATE);
    }
    if (value instanceof Instant instant) {
      return spellTime(column, LocalDateTime.ofInstant(instant, ZoneOffset.UTC), ZONED);
    }
    if (value instanceof LocalDateTime time) {
      return spellTime(column, time, LOCAL);
    }
    if (value instanceof byte[] bytes) {
      String text = new String(bytes, UTF_8);
      if (!Arrays.equals(parseBytes(text), bytes)) {
        throw refusal(
            column, "bytes that are not plain UTF-8, as the log holds partitions as text");
      }
      return text;
    }
    return value.toString();
  }

  private static String spellTime(Column column, LocalDateTime time, DateTimeFormatter format) {
    if (time.getYear() < 1 || time.getYear() > 9999) {
      throw refusal(column, "a year outside 1 to 9999, which other readers could not parse");
    }
    return format.format(time);
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (byte next : text.getBytes(UTF_8)) {
      if (escaped.length() >= MAX_FOLDER_PART) {
        break;
      }
      if (next > 0 && (Character.isLetterOrDigit(next) || "-_.".indexOf(next) >= 0)) {
        escaped.append((char) next);
      } else {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(next));
      }
    }
    return escaped.toString();
  }

  private static InvalidArgumentException refusal(Column column, String what) {
    return new InvalidArgumentException(
        "partition column %s cannot hold %s".formatted(column.quotedName(), what));
  }
}
