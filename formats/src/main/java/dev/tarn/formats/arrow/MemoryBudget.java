package dev.tarn.formats.arrow;

import dev.tarn.api.error.InvalidArgumentException;

/** Counts memory before it is taken, since a few bytes of a file can stand for very many. */
final class MemoryBudget {
  private final long limit;
  private long used;

  MemoryBudget(long limit) {
    this.limit = limit;
  }

  /** The same number, which fits an array. */
  int take(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException();
    }
    if (bytes > Math.min(limit - used, Integer.MAX_VALUE - Long.BYTES)) {
      throw new InvalidArgumentException(
          ("one of its batches takes more memory than the %s MiB that there are for it; write it in"
                  + " smaller batches, or load it with 'tarn table create' and a larger heap")
              .formatted(limit >> 20));
    }
    used += bytes;
    return (int) bytes;
  }

  long used() {
    return used;
  }

  /** Gives back all that was taken since {@link #used} gave this number. */
  void resetTo(long earlier) {
    used = earlier;
  }
}
