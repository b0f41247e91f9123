package dev.tarn.core.store;

import dev.tarn.api.Name;
import java.time.Instant;
import java.util.UUID;

/**
 * An entry of the change log.
 *
 * @param name the object's full name once the change was made
 * @param body the object once the change was made, without its secrets
 */
public record LoggedChange(
    Instant at, String user, String protocol, Action action, UUID object, Name name, Body body) {
  /** What was done. */
  public enum Action {
    CREATE,
    ALTER,
    DROP,
    RESTORE,
    PURGE
  }

  /** A change with its place in the log. Positions start at 1, and grow in the order of commits. */
  public record Positioned(long position, LoggedChange change) {}
}
