package dev.tarn.formats.table;

import dev.tarn.api.error.InvalidArgumentException;
import java.time.Instant;
import java.util.Iterator;

/** Finds the version that was current at a time. */
public final class Timeline {
  private Timeline() {}

  /** A version became the table's current one. */
  public record Entry(long version, Instant at) {}

  /**
   * Takes no more entries than it needs, since each may cost the read of a file.
   *
   * @throws InvalidArgumentException if the time is before them all, or has not come yet
   */
  public static long versionAt(Instant time, Iterator<Entry> newestFirst) {
    if (!newestFirst.hasNext()) {
      throw new InvalidArgumentException(
          "it has no version as of %s, as nothing has been written to it".formatted(time));
    }
    Entry entry = newestFirst.next();
    // A writer's clock may be ahead of this one.
    if (time.isAfter(Instant.now()) && time.isAfter(entry.at())) {
      throw new InvalidArgumentException(
          "%s is in the future; its latest version, %s, is from %s"
              .formatted(time, entry.version(), entry.at()));
    }
    while (entry.at().isAfter(time)) {
      if (!newestFirst.hasNext()) {
        throw new InvalidArgumentException(
            "it has no version as old as %s; the oldest that it keeps, %s, is from %s"
                .formatted(time, entry.version(), entry.at()));
      }
      entry = newestFirst.next();
    }
    return entry.version();
  }
}
