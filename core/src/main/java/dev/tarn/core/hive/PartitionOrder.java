package dev.tarn.core.hive;

import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a partition's value into text whose order, by code points, is that of its type. The store
 * indexes the first value by this, so it is part of the store's format.
 */
public final class PartitionOrder {
  static final String NULL = "n";

  /** After every key. */
  static final String END = "z";

  private static final String VALUE = "v";

  /** Starts the key of text that is no value of its type, which a metastore lets in. */
  private static final String UNREADABLE = "u";

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?\\d{1,400}(\\.\\d{0,400})?([eE][+-]?\\d{1,3})?");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?Z?)?");

  /** Keeps the exponent of every {@link #NUMBER} positive, and at four digits. */
  private static final int BIAS = 5000;

  private PartitionOrder() {}

  public static String key(Type type, String text) {
    if (text.equals(PartitionNames.NULL)) {
      return NULL;
    }
    String key =
        switch (type.kind()) {
          case BYTE,
              SHORT,
              INT,
              LONG,
              UNSIGNED_BYTE,
              UNSIGNED_SHORT,
              UNSIGNED_INT,
              UNSIGNED_LONG,
              FLOAT,
              DOUBLE,
              DECIMAL ->
              number(text);
          case DATE, TIMESTAMP, TIMESTAMP_NTZ -> moment(text);
          case BOOLEAN -> HiveNames.fold(text);
          case NULL,
              TIME,
              INTERVAL_YEAR,
              INTERVAL_DAY,
              STRING,
              CHAR,
              VARCHAR,
              BINARY,
              FIXED,
              UUID,
              VARIANT,
              ARRAY,
              MAP,
              STRUCT,
              UNION,
              EXTERNAL,
              UNPARSED ->
              text;
        };
    return key == null ? UNREADABLE + text : VALUE + key;
  }

  /** Whether a key is that of a value of its type, and so not of null. */
  public static boolean isValue(String key) {
    return key.startsWith(VALUE);
  }

  /** By code points, as the store's index has it. */
  public static int compare(String one, String other) {
    for (int i = 0; i < Math.min(one.length(), other.length()); i++) {
      if (one.charAt(i) != other.charAt(i)) {
        return Integer.compare(one.codePointAt(i), other.codePointAt(i));
      }
    }
    return Integer.compare(one.length(), other.length());
  }

  /** Its sign, its exponent, and its digits. The last two are inverted if it is negative. */
  private static @Nullable String number(String text) {
    if (!NUMBER.matcher(text).matches()) {
      return Map.of("-Infinity", "0", "Infinity", "4", "NaN", "5").get(text);
    }
    BigDecimal number = new BigDecimal(text).stripTrailingZeros();
    if (number.signum() == 0) {
      return "2";
    }
    String digits =
        (BIAS + number.precision() - number.scale()) + number.unscaledValue().abs().toString();
    if (number.signum() > 0) {
      return "3" + digits;
    }
    StringBuilder inverted = new StringBuilder("1");
    digits.chars().forEach(digit -> inverted.append((char) ('9' - digit + '0')));
    return inverted.append('~').toString();
  }

  /** Its digits, less the zeros at their end, so that a date is its midnight. */
  private static @Nullable String moment(String text) {
    Matcher moment = MOMENT.matcher(text);
    if (!moment.matches()) {
      return null;
    }
    StringBuilder digits = new StringBuilder();
    for (int i = 1; i <= moment.groupCount() && moment.group(i) != null; i++) {
      digits.append(i <= 3 && moment.group(i).length() == 1 ? "0" : "").append(moment.group(i));
    }
    int end = digits.length();
    while (end > 0 && digits.charAt(end - 1) == '0') {
      end--;
    }
    return digits.substring(0, end);
  }
}
