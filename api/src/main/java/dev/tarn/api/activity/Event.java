package dev.tarn.api.activity;

import dev.tarn.api.ObjectRef;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * One change.
 *
 * @param position its place in the log. Positions start at 1, and grow in the order of commits.
 * @param protocol the door that it came through; {@code files} for a change that a writer made to a
 *     table's files directly
 * @param id the id of its object
 * @param object its object, by the name that it had once the change was made
 */
public record Event(
    long position,
    Instant at,
    String user,
    String protocol,
    Action action,
    UUID id,
    ObjectRef object,
    List<Difference> differences) {
  public Event {
    differences = List.copyOf(differences);
  }

  /** What was done. */
  public enum Action {
    CREATE,
    ALTER,
    /** A change to a table's data, snapshots or branches, and to nothing that describes it. */
    COMMIT,
    DROP,
    RESTORE,
    PURGE,
    /** Old versions of a table were expired, or files of it deleted. */
    VACUUM
  }
}
