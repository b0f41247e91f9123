package dev.tarn.core.history;

import java.time.Duration;

/**
 * How much of the change log is kept.
 *
 * @param changes the most entries, however young
 */
public record Retention(Duration age, long changes) {
  public static final Retention DEFAULT = new Retention(Duration.ofDays(30), 1_000_000);
}
