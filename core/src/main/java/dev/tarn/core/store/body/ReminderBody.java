package dev.tarn.core.store.body;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A time at which the scheduler checks a table, or goes through a schema or a catalog.
 *
 * @param commits those that came since the last check
 * @param failures how many checks or jobs in a row have failed
 * @param after the name of the last table of a schema that has been gone through
 */
public record ReminderBody(
    UUID object, Instant due, @Nullable Commits commits, int failures, String after)
    implements SchedulingBody {
  /** The times of a run of commits. */
  public record Commits(Instant first, Instant last) {}

  public static ReminderBody of(UUID object, Instant due) {
    return new ReminderBody(object, due, null, 0, "");
  }

  public ReminderBody at(Instant time) {
    return new ReminderBody(object, time, commits, failures, after);
  }

  public ReminderBody withCommits(@Nullable Commits seen) {
    return new ReminderBody(object, due, seen, failures, after);
  }

  public ReminderBody withFailures(int count) {
    return new ReminderBody(object, due, commits, count, after);
  }
}
