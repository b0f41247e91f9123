package dev.tarn.api.job;

/** Where a job is in its life. */
public enum JobState {
  /** It waits for its table, for a worker, or for the time of its next attempt. */
  QUEUED,
  RUNNING,
  /** It runs, and has been asked to stop. */
  CANCELLING,
  SUCCEEDED,
  FAILED,
  CANCELLED;

  public boolean hasEnded() {
    return this == SUCCEEDED || this == FAILED || this == CANCELLED;
  }
}
