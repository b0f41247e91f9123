package dev.tarn.core.store;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;

/**
 * Tells whether what was read under a key has been written since. Keys share a fixed number of
 * counters, so now and then it says so wrongly, and never the reverse.
 */
final class Revisions {
  private static final int COUNTERS = 1 << 16;

  /** A counter's upper half counts finished writes, and its lower half those under way. */
  private static final long FINISHED = 1L << 32;

  private final AtomicLongArray counters = new AtomicLongArray(COUNTERS);

  /**
   * A test that nothing is written under a key from now on. There is none while a write is under
   * way.
   */
  Optional<BooleanSupplier> watch(Object key) {
    int index = indexOf(key);
    long seen = counters.get(index);
    return seen % FINISHED == 0 ? Optional.of(() -> counters.get(index) == seen) : Optional.empty();
  }

  void writing(Object key) {
    counters.incrementAndGet(indexOf(key));
  }

  /** Ends what {@link #writing} began. */
  void written(Object key) {
    counters.addAndGet(indexOf(key), FINISHED - 1);
  }

  void changed(Object key) {
    counters.addAndGet(indexOf(key), FINISHED);
  }

  void allChanged() {
    for (int i = 0; i < COUNTERS; i++) {
      counters.addAndGet(i, FINISHED);
    }
  }

  private static int indexOf(Object key) {
    return (key.hashCode() * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(COUNTERS - 1);
  }
}
