package dev.tarn.core.jobs;

import dev.tarn.core.store.body.ReminderBody;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * How soon automatic work follows its cause.
 *
 * @param quiet how long a table must rest after a commit before it is checked
 * @param backoff the wait after a first failure, which doubles with each further one
 */
public record Pace(Duration quiet, Duration backoff) {
  private static final Duration LONGEST_BACKOFF = Duration.ofDays(1);

  /** A table that never rests is checked all the same, after this many quiet times. */
  private static final int PATIENCE = 10;

  Instant settled(ReminderBody.Commits commits) {
    return Collections.min(
        List.of(commits.last().plus(quiet), commits.first().plus(quiet.multipliedBy(PATIENCE))));
  }

  Duration after(int failures) {
    return Collections.min(
        List.of(backoff.multipliedBy(1L << Math.min(failures - 1, 20)), LONGEST_BACKOFF));
  }
}
