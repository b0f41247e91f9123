package dev.tarn.formats.mirror;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** The versions of a source table, which are numbered one after another. */
public interface SourceHistory {
  /** The table now. It differs from the latest version if columns can change without a version. */
  SourceVersion current();

  /** A version that it {@link #retains}. Asking for them in order is cheapest. */
  SourceVersion version(long number) throws IOException;

  boolean retains(long number);

  /** How long a version can be read once it is replaced, if its files may go before its record. */
  Optional<Duration> retention();

  /** What has become of a version that had this number and {@link SourceVersion#position}. */
  Fate fateOf(long number, String position) throws IOException;

  /** How the table now relates to a version that was seen earlier. */
  enum Fate {
    /** The later versions build on it. */
    CONTINUED,
    /** They may not, as after a rollback. */
    LOST,
    /** Another table has taken its place, whose ids mean other columns. */
    REPLACED
  }
}
