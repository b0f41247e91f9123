package dev.tarn.engine.progress;

/** Hears how far one pass over rows has come. */
@FunctionalInterface
public interface Progress extends AutoCloseable {
  Progress NONE = (rows, share) -> {};

  /**
   * Called often, and once more before a load commits. If it throws, the work stops and changes
   * nothing. Either figure is 0 where it is not known.
   *
   * @param share of the whole, up to 1
   */
  void advance(long rows, double share);

  @Override
  default void close() {}
}
