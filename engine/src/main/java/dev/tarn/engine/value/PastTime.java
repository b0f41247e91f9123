package dev.tarn.engine.value;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A time as people give one to look back to: on the calendar, or by how long ago it was. */
public final class PastTime {
  private static final Type.Temporal ANY_PRECISION = new Type.Temporal(Type.Kind.TIMESTAMP, 9);

  private PastTime() {}

  /** A time with no zone is in UTC, as everywhere in Tarn. */
  public static Instant parse(String text, Instant now) {
    Optional<Duration> ago = Durations.find(text.strip().replaceFirst("(?i) ago$", ""));
    if (ago.isPresent()) {
      return now.minus(ago.get());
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
}
