package dev.tarn.server.worker;

/** A task has not run to its own end. Whoever gave it knows how to word that. */
public final class Unfinished extends Exception {
  private static final long serialVersionUID = 1;

  private final Reason reason;
  private final boolean workerLost;

  /** Why. */
  public enum Reason {
    BUSY,
    MEMORY,
    SPILL,
    TIME,
    CRASH,
    UNWANTED
  }

  /** For a task that has stopped in good order. */
  public Unfinished(Reason reason) {
    this(reason, false);
  }

  Unfinished(Reason reason, boolean workerLost) {
    super(reason.name());
    this.reason = reason;
    this.workerLost = workerLost;
  }

  public Reason reason() {
    return reason;
  }

  /** Whether the worker ended in the midst of it, so that nobody knows how far it came. */
  public boolean workerLost() {
    return workerLost;
  }
}
