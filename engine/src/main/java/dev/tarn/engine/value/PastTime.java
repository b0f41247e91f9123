package dev.tarn.engine.value;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A time as people give one to look back to: on the calendar, or by how long ago it was. */
public final class PastTime {
  private static final Type.Temporal ANY_PRECISION = new Type.Temporal(Type.Kind.TIMESTAMP, 9);
  private static final Pattern AGO =
      Pattern.compile(
          "(\\d{1,9}) ?([smhdw]|(?:sec|second|min|minute|hour|day|week)s?)(?: ago)?",
          Pattern.CASE_INSENSITIVE);

  private PastTime() {}

  /** A time with no zone is in UTC, as everywhere in Tarn. */
  public static Instant parse(String text, Instant now) {
    Matcher ago = AGO.matcher(text.strip());
    if (ago.matches()) {
      return now.minus(unit(ago.group(2)).multipliedBy(Long.parseLong(ago.group(1))));
    }
    try {
      return Times.instant(text.strip(), ANY_PRECISION);
    } catch (BadValueException e) {
      throw new InvalidArgumentException(
          "'%s' is not a time. Write it like 2030-03-02, '2030-03-02 14:30' (in UTC), 2030-03-02T14:30:00+01:00 or '2 hours ago'."
              .formatted(text),
          e);
    }
  }

  private static Duration unit(String name) {
    return switch (name.toLowerCase(Locale.ROOT).charAt(0)) {
      case 's' -> Duration.ofSeconds(1);
      case 'm' -> Duration.ofMinutes(1);
      case 'h' -> Duration.ofHours(1);
      case 'd' -> Duration.ofDays(1);
      default -> Duration.ofDays(7);
    };
  }
}
