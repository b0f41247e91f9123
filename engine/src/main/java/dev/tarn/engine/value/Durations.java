package dev.tarn.engine.value;

import dev.tarn.api.error.InvalidArgumentException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people type them: {@code 90m}, {@code 7d} or {@code 7 days}. */
public final class Durations {
  private static final Pattern LENGTH =
      Pattern.compile(
          "(\\d{1,9}) ?([smhdw]|(?:sec|second|min|minute|hour|day|week)s?)",
          Pattern.CASE_INSENSITIVE);

  private Durations() {}

  public static Duration parse(String text) {
    String given = text.strip();
    if (given.matches("\\d+")) {
      throw new InvalidArgumentException(
          "'%1$s' has no unit. Write %1$sd for days, %1$sh for hours, %1$sm for minutes or %1$ss for seconds."
              .formatted(given));
    }
    return find(given)
        .orElseThrow(
            () ->
                new InvalidArgumentException(
                    "'%s' is not a length of time. Write it like 7d, 12h, 90m, 0s or '7 days'."
                        .formatted(text)));
  }

  static Optional<Duration> find(String text) {
    Matcher length = LENGTH.matcher(text);
    return length.matches()
        ? Optional.of(unit(length.group(2)).multipliedBy(Long.parseLong(length.group(1))))
        : Optional.empty();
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
