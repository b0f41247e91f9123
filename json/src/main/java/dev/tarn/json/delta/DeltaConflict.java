package dev.tarn.json.delta;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.TarnException;
import java.util.Optional;

/** The conflicts that Delta's clients tell apart, since each has its own way out. */
public enum DeltaConflict {
  /** Another commit has the version. */
  VERSION,
  /** The table is not as the request asserts. */
  REQUIREMENT,
  /** Too many commits wait to be published. */
  BACKLOG;

  public ConflictException failure(String message) {
    return new ConflictException(message, new Cause(this));
  }

  public static Optional<DeltaConflict> of(TarnException failure) {
    return failure.getCause() instanceof Cause cause
        ? Optional.of(cause.conflict)
        : Optional.empty();
  }

  private static final class Cause extends Exception {
    private static final long serialVersionUID = 1;

    private final DeltaConflict conflict;

    Cause(DeltaConflict conflict) {
      super(conflict.name(), null, false, false);
      this.conflict = conflict;
    }
  }
}
