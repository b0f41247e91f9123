package dev.tarn.engine.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns dates and times as people write them into ISO 8601. */
public final class DateSpelling {
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?";
  private static final String REST = "(?:(?:T|,?\\p{Zs}+)(?<clock>\\d.*))?";
  private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?";
  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";

  private static final Pattern DIGITS =
      pattern(
          "(?<a>\\d{4}|\\d\\d?)(?<gap>[-/.]) ?(?<b>\\d\\d?)\\k<gap> ?(?<c>\\d{4}|\\d\\d?)" + REST);
  private static final Pattern COMPACT =
      pattern("(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)" + REST);
  private static final Pattern EAST_ASIAN =
      pattern("(?<year>\\d{4})年(?<month>\\d\\d?)月(?<day>\\d\\d?)日" + REST);
  private static final Pattern DAY_FIRST =
      pattern(WEEKDAY + DAY + "[-/ ]?" + MONTH + ",?[-/ ]?" + YEAR + REST);
  private static final Pattern MONTH_FIRST =
      pattern(WEEKDAY + MONTH + "[-/ ]" + DAY + ",?[-/ ]" + YEAR + REST);
  private static final Pattern CLOCK =
      pattern(
          "(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)"
              + "(?:\\p{Zs}?(?<half>[ap])\\.?m\\.?)?(?<zone> ?(?:Z|UTC|GMT|[+-][\\d:]+))?");

  private static final int CENTURY = 100;
  private static final int HALF_DAY = 12;

  private final @Nullable Integer baseYear;

  /** A year of two digits is one of the hundred from {@code baseYear}, and without that no year. */
  public DateSpelling(@Nullable Integer baseYear) {
    this.baseYear = baseYear;
  }

  private static Pattern pattern(String expression) {
    return Pattern.compile(expression, Pattern.CASE_INSENSITIVE);
  }

  /**
   * The date, with its time if it has one, or null if the text is none in this order. The order
   * plays no part if the month has a name, or a year of four digits comes first.
   */
  public @Nullable String iso(String text, DateOrder order) {
    Matcher digits = DIGITS.matcher(text);
    if (digits.matches()) {
      String first = digits.group("a");
      String second = digits.group("b");
      String third = digits.group("c");
      String clock = digits.group("clock");
      return switch (first.length() == 4 ? DateOrder.YMD : order) {
        case DMY -> iso(third, second, first, clock);
        case MDY -> iso(third, first, second, clock);
        case YMD -> iso(first, second, third, clock);
      };
    }
    for (Pattern pattern : new Pattern[] {DAY_FIRST, MONTH_FIRST, COMPACT, EAST_ASIAN}) {
      Matcher parts = pattern.matcher(text);
      if (parts.matches()) {
        return iso(
            parts.group("year"), parts.group("month"), parts.group("day"), parts.group("clock"));
      }
    }
    return null;
  }

  private @Nullable String iso(String year, String month, String day, @Nullable String clock) {
    int fullYear = Integer.parseInt(year);
    if (year.length() == 2 && baseYear != null) {
      fullYear = baseYear + Math.floorMod(fullYear - baseYear, CENTURY);
    } else if (year.length() != 4) {
      return null;
    }
    try {
      String date = LocalDate.of(fullYear, month(month), Integer.parseInt(day)).toString();
      if (clock == null) {
        return date;
      }
      String time = isoTime(clock);
      return time == null ? null : date + "T" + time;
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  /** 0, which is no month, for an unknown name. */
  private static int month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, text, 0, text.length())) {
        return month.getValue();
      }
    }
    return 0;
  }

  /** A time of day such as {@code 3:04 PM}, or null if the text is none. */
  public static @Nullable String isoTime(String text) {
    Matcher parts = CLOCK.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    int hour = Integer.parseInt(parts.group("hour"));
    String half = parts.group("half");
    if (half != null) {
      if (hour < 1 || hour > HALF_DAY) {
        return null;
      }
      hour = hour % HALF_DAY + (half.equalsIgnoreCase("p") ? HALF_DAY : 0);
    }
    String zone = parts.group("zone");
    return (hour < 10 ? "0" : "")
        + hour
        + parts.group("rest").replace(',', '.')
        + (zone == null ? "" : zone.toUpperCase(Locale.ROOT).replace("GMT", "UTC"));
  }
}
