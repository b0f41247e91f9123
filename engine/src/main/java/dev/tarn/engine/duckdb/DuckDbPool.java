package dev.tarn.engine.duckdb;

import org.jspecify.annotations.Nullable;

/**
 * Keeps DuckDB running from one statement to the next. To start it and to fault its memory in takes
 * about 50 ms, which is half of a typical query. Each statement still finds it empty.
 */
public final class DuckDbPool implements AutoCloseable {
  private @Nullable Instance idle;
  private boolean closed;

  /** A pool that keeps nothing, and so need not be closed. */
  public static DuckDbPool none() {
    DuckDbPool pool = new DuckDbPool();
    pool.close();
    return pool;
  }

  public DuckDb open(Limits limits) throws Declined {
    Instance kept = swap(null);
    if (kept != null && kept.limits().equals(limits)) {
      return DuckDb.open(kept, this);
    }
    discard(kept);
    return DuckDb.open(Instance.start(limits), this);
  }

  /** Takes back an instance whose connection is closed. */
  synchronized void release(Instance instance) {
    discard(!closed && instance.clear() ? swap(instance) : instance);
  }

  @Override
  public synchronized void close() {
    closed = true;
    discard(swap(null));
  }

  private synchronized @Nullable Instance swap(@Nullable Instance next) {
    Instance last = idle;
    idle = next;
    return last;
  }

  private static void discard(@Nullable Instance instance) {
    if (instance != null) {
      instance.close();
    }
  }
}
