package dev.tarn.engine.value;

import dev.tarn.api.type.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times in ISO 8601, the one spelling that means the same everywhere. */
final class Times {
  private static final String DAY = "(?<year>\\d{4}|[+-]\\d{4,9})-(?<month>\\d\\d)-(?<day>\\d\\d)";
  private static final String CLOCK =
      "(?<hour>\\d\\d):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.(?<fraction>\\d{1,9}))?)?";
  private static final String ZONE = " ?(?:(?<utc>Z|z|UTC)|(?<offset>[+-]\\d\\d(?::?\\d\\d)?))";

  /** Spreadsheets and data frames give a date the time of midnight. */
  private static final Pattern DATE = Pattern.compile(DAY + "(?:[T ]00:00(?::00(?:\\.0+)?)?)?");

  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern TIMESTAMP =
      Pattern.compile(DAY + "(?:[Tt ]" + CLOCK + "(?:" + ZONE + ")?)?");

  /** Nearly every date is written so, and matching a pattern costs far more. */
  private static final String PLAIN_DAY = "0000-00-00";

  private static final int NANOSECOND_DIGITS = 9;

  private static final int MICROSECOND_DIGITS = 6;

  private Times() {}

  static LocalDate date(String text) {
    if (fits(text, PLAIN_DAY)) {
      try {
        return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
      } catch (DateTimeException e) {
        throw new BadValueException(text, Type.DATE, "there is no such day");
      }
    }
    LocalDate date = day(match(DATE, text, Type.DATE, "2030-12-31"), Type.DATE);
    if (date.toEpochDay() != (int) date.toEpochDay()) {
      throw new BadValueException(text, Type.DATE, "the year is out of range");
    }
    return date;
  }

  /** Whether a text has a digit for each 0 of a shape, and the shape's other characters. */
  private static boolean fits(String text, String shape) {
    if (text.length() != shape.length()) {
      return false;
    }
    for (int i = 0; i < shape.length(); i++) {
      char next = text.charAt(i);
      if (shape.charAt(i) == '0' ? next < '0' || next > '9' : next != shape.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Null unless the text is a time to the second in a plain shape, and in every type's range. */
  private static @Nullable LocalDateTime plainSecond(String text) {
    if (!fits(text, PLAIN_DAY + "T00:00:00") && !fits(text, PLAIN_DAY + " 00:00:00")) {
      return null;
    }
    int year = digits(text, 0, 4);
    try {
      return year < 1700 || year > 2200
          ? null
          : LocalDateTime.of(
              year,
              digits(text, 5, 7),
              digits(text, 8, 10),
              digits(text, 11, 13),
              digits(text, 14, 16),
              digits(text, 17, 19));
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static int digits(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }

  static LocalTime time(String text, Type.Temporal type) {
    return clock(match(TIME, text, type, "23:59:00"), type);
  }

  /** A time with no zone is in UTC, so that a file means the same on every machine. */
  static Instant instant(String text, Type.Temporal type) {
    LocalDateTime plain =
        plainSecond(text.endsWith("Z") ? text.substring(0, text.length() - 1) : text);
    if (plain != null) {
      return plain.toInstant(ZoneOffset.UTC);
    }
    Matcher parts = match(TIMESTAMP, text, type, "2030-12-31T23:59:00Z");
    String offset = parts.group("offset");
    try {
      return instant(parts, type, offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
    } catch (DateTimeException e) {
      throw new BadValueException(text, type, "there is no such offset");
    }
  }

  static LocalDateTime local(String text, Type.Temporal type) {
    LocalDateTime plain = plainSecond(text);
    if (plain != null) {
      return plain;
    }
    Matcher parts = match(TIMESTAMP, text, type, "2030-12-31T23:59:00");
    if (parts.group("utc") != null || parts.group("offset") != null) {
      throw new BadValueException(text, type, "its time zone would be lost");
    }
    return LocalDateTime.ofInstant(instant(parts, type, ZoneOffset.UTC), ZoneOffset.UTC);
  }

  private static Instant instant(Matcher parts, Type.Temporal type, ZoneOffset offset) {
    Instant instant = day(parts, type).atTime(clock(parts, type)).toInstant(offset);
    // Table formats keep a timestamp in 64 bits.
    ChronoUnit unit = type.precision() > MICROSECOND_DIGITS ? ChronoUnit.NANOS : ChronoUnit.MICROS;
    if (instant.isBefore(Instant.EPOCH.plus(Long.MIN_VALUE, unit))
        || instant.isAfter(Instant.EPOCH.plus(Long.MAX_VALUE, unit))) {
      throw new BadValueException(parts.group(), type, "the year is out of range");
    }
    return instant;
  }

  private static Matcher match(Pattern pattern, String text, Type type, String example) {
    Matcher parts = pattern.matcher(text);
    if (!parts.matches()) {
      throw new BadValueException(text, type, "write it like " + example);
    }
    return parts;
  }

  private static LocalDate day(Matcher parts, Type type) {
    try {
      return LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
    } catch (DateTimeException e) {
      throw new BadValueException(parts.group(), type, "there is no such day");
    }
  }

  private static LocalTime clock(Matcher parts, Type.Temporal type) {
    String fraction = parts.group("fraction") == null ? "" : parts.group("fraction");
    if (fraction.chars().skip(type.precision()).anyMatch(digit -> digit != '0')) {
      throw new BadValueException(
          parts.group(),
          type,
          "it has more than %s digits of a second".formatted(type.precision()));
    }
    int nanoseconds =
        Integer.parseInt(fraction + "0".repeat(NANOSECOND_DIGITS - fraction.length()));
    try {
      return LocalTime.of(
          number(parts, "hour"), number(parts, "minute"), number(parts, "second"), nanoseconds);
    } catch (DateTimeException e) {
      throw new BadValueException(parts.group(), type, "there is no such time of day");
    }
  }

  private static int number(Matcher parts, String group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
