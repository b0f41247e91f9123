package dev.tarn.core.format;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.OutcomeUnknownException;
import java.util.Optional;

/**
 * A table's next state, worked out but not written. A table changes at one moment, its commit
 * point: either when the store takes the state, or, if the draft {@link #commitsItself}, when it is
 * written.
 */
public interface Draft {
  /** A state that needs no files. */
  static Draft of(TableState state) {
    return new Draft() {
      @Override
      public TableState state() {
        return state;
      }

      @Override
      public TableState write() {
        return state;
      }
    };
  }

  /** The state that is planned. */
  TableState state();

  /**
   * Whether the table's readers see the change as soon as it is written, whatever the store says.
   */
  default boolean commitsItself() {
    return false;
  }

  /**
   * Writes the files, syncs them, and returns the state that they make. On failure nothing is left,
   * unless it is an {@link OutcomeUnknownException}.
   *
   * @throws ConflictException if another writer changed the table's files first
   */
  TableState write();

  /** The same, for a format whose files can say who made a change. */
  default TableState writeAs(String user) {
    return write();
  }

  /**
   * Whether this is a new table that takes the place of one that a {@link StagingFormat} staged.
   */
  default boolean wasStaged() {
    return false;
  }

  /** What the format's client is told once this is written, if not the table's document. */
  default Optional<String> receipt() {
    return Optional.empty();
  }

  /** Removes what was written, now that the store is known not to have taken it. Never fails. */
  default void discard() {}

  /**
   * Removes what the commit has made obsolete. Never fails.
   *
   * @param managed whether the table's folder is Tarn's
   */
  default void tidy(boolean managed) {}
}
