package dev.tarn.formats.table;

import java.time.Duration;
import java.time.Instant;

/**
 * Which versions a vacuum keeps: those that were current at some moment within the age.
 *
 * @param isNamed whether the user chose the age, in place of the table's own settings
 * @param keepFrom a version that stays whatever its age, with all that follow it
 */
public record Retention(Instant now, Duration age, boolean isNamed, long keepFrom) {
  /** The time that a writer is given between writing a file and committing it. */
  public static final Duration WRITERS_TIME = Duration.ofDays(1);

  /** Whether nothing is to be left of what was deleted. */
  public boolean erases() {
    return age.isZero();
  }

  /** Whether something of this time is too young to go. An erasure trusts no clock. */
  public boolean covers(Instant time) {
    return !erases() && Duration.between(time, now).compareTo(age) <= 0;
  }

  /** The same, with another age if that is longer. */
  public Retention atLeast(Duration other) {
    return other.compareTo(age) > 0 ? new Retention(now, other, isNamed, keepFrom) : this;
  }

  public Retention keepingFrom(long version) {
    return new Retention(now, age, isNamed, version);
  }
}
