package dev.tarn.formats.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.UUID;

/** Partition values as Hive, and the formats that followed it, spell them. */
public final class PartitionText {
  /** What stands for null in the name of a folder. */
  public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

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

  private PartitionText() {}

  /**
   * Reads a value that is not null. Text that is none of this type throws an {@link
   * IllegalArgumentException}, a {@link DateTimeException} or an {@link ArithmeticException}.
   */
  public static Object parse(Type type, String text) {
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
      case BINARY -> text.getBytes(UTF_8);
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
          throw new IllegalArgumentException("There are no partitions of type " + type);
    };
  }

  private static boolean parseBoolean(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("Neither true nor false: " + text);
    }
    return Boolean.parseBoolean(text);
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
}
