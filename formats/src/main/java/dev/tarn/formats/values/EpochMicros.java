package dev.tarn.formats.values;

import java.time.Instant;

/** Instants as microseconds since 1970, which is how table formats store them. */
public final class EpochMicros {
  private static final long PER_SECOND = 1_000_000;

  private EpochMicros() {}

  public static Instant toInstant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, PER_SECOND), Math.floorMod(micros, PER_SECOND) * 1000);
  }

  /**
   * Counts whole microseconds.
   *
   * @throws ArithmeticException if the count does not fit 64 bits
   */
  public static long of(Instant instant) {
    long seconds = instant.getEpochSecond();
    long micros = instant.getNano() / 1000;
    // The earliest instants fit although their whole seconds alone would not.
    return seconds < 0
        ? Math.addExact(Math.multiplyExact(seconds + 1, PER_SECOND), micros - PER_SECOND)
        : Math.addExact(Math.multiplyExact(seconds, PER_SECOND), micros);
  }
}
