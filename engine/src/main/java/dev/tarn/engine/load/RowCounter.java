package dev.tarn.engine.load;

/** Hears how far a pass over rows has come. */
@FunctionalInterface
public interface RowCounter {
  RowCounter NONE = (done, total) -> {};

  /** Counts a row, which brings the work to {@code done} out of {@code total} bytes. */
  void row(long done, long total);
}
