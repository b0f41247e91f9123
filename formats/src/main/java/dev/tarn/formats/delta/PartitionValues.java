package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.values.PartitionText;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text that stands for a partition's value in the log, and in the name of its folder. */
final class PartitionValues {
  private static final int MAX_FOLDER_NAME = 255;

  /** Leaves room in an object store's key for the table's folder and the file's name. */
  private static final int MAX_FOLDERS = 700;

  private static final int CUT_LENGTH = 50;
  private static final Pattern ESCAPED_BYTES = Pattern.compile("(?:\\\\u00\\p{XDigit}{2})++");
  private static final DateTimeFormatter ZONED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT);
  private static final DateTimeFormatter LOCAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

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
      return column.type().equals(Type.BINARY)
          ? parseBytes(text)
          : PartitionText.parse(column.type(), text);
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
   * The folders of a partition, in ASCII whatever the locale. Only the log says what a file's
   * values are, so names that are too long are cut short, and partitions may share a folder.
   *
   * <p>Polars 1.44 takes the values from the folders all the same. So a folder that would give it
   * another value is named for no column, which makes it refuse the table.
   */
  static String folders(Map<String, @Nullable String> values) {
    StringBuilder path = new StringBuilder();
    values.forEach(
        (column, text) -> {
          String name = escape(column);
          String value = text == null ? PartitionText.NULL : escape(text);
          int length = name.length() + 1 + value.length();
          boolean exact =
              length <= Math.min(MAX_FOLDER_NAME, MAX_FOLDERS - path.length())
                  && !PartitionText.NULL.equals(text);
          path.append(exact ? name + "=" + value : cut(name) + "~=" + cut(value)).append('/');
        });
    return path.toString();
  }

  /** Between two characters, so that the rest can be unescaped. */
  private static String cut(String escaped) {
    return escaped.length() <= CUT_LENGTH
        ? escaped
        : escaped.substring(0, CUT_LENGTH).replaceFirst("(?:%\\p{XDigit}{0,2})+$", "");
  }

  /** Spark writes the bytes as UTF-8 text. Delta's Rust library spells out an escape for each. */
  private static byte[] parseBytes(String text) {
    return ESCAPED_BYTES.matcher(text).matches()
        ? HexFormat.of().parseHex(text.replace("\\u00", ""))
        : text.getBytes(UTF_8);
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
