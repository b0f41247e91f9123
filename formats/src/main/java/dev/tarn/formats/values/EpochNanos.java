package dev.tarn.formats.values;

import dev.tarn.api.type.Type;
import java.time.Instant;
import java.time.temporal.ChronoField;

/** Instants as nanoseconds since 1970, which in 64 bits reach from 1677 to 2262. */
public final class EpochNanos {
  private EpochNanos() {}

  public static Instant toInstant(long nanos) {
    return Instant.EPOCH.plusNanos(nanos);
  }

  /**
   * Counts nanoseconds.
   *
   * @throws ArithmeticException if the count does not fit 64 bits
   */
  public static long of(Instant instant) {
    // The earliest instants fit although their whole seconds alone would not.
    long micros = EpochMicros.of(instant);
    long rest = instant.get(ChronoField.NANO_OF_SECOND) % 1000;
    return micros < 0
        ? Math.addExact(Math.multiplyExact(micros + 1, 1000), rest - 1000)
        : Math.addExact(Math.multiplyExact(micros, 1000), rest);
  }

  /** Whether a TIME or a timestamp has more digits than microseconds can hold. */
  public static boolean neededBy(Type type) {
    return ((Type.Temporal) type).precision() > 6;
  }
}
