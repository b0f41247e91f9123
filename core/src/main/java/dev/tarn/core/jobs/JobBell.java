package dev.tarn.core.jobs;

import dev.tarn.core.policies.Mandate;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.body.JobBody;
import org.jspecify.annotations.Nullable;

/** Wakes whatever runs jobs in this process. That is nothing, except in a server. */
public final class JobBell {
  private volatile @Nullable Listener listener;

  /** What runs jobs. */
  public interface Listener {
    boolean isAwake();

    void wake();
  }

  public void listen(Listener runner) {
    listener = runner;
  }

  boolean isHeard() {
    return listener != null;
  }

  public void ring() {
    Listener runner = listener;
    if (runner != null) {
      runner.wake();
    }
  }

  /** For the work that an earlier process or another node has left. */
  public void ringIfNeeded(StoreReader store) {
    Listener runner = listener;
    if (runner != null && !runner.isAwake() && isNeeded(store)) {
      runner.wake();
    }
  }

  private static boolean isNeeded(StoreReader store) {
    return !store.referring(JobBody.UNFINISHED).isEmpty() || Mandate.anyIn(store);
  }
}
