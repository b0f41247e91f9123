package dev.tarn.engine.duckdb;

import org.jspecify.annotations.Nullable;

/**
 * What a DuckDB may take of its machine.
 *
 * @param memoryBytes null for DuckDB's own choice, which is most of the machine's
 * @param spillBytes the most that it may write to the temporary folder; null for most of the disk
 */
public record Limits(@Nullable Long memoryBytes, int threads, @Nullable Long spillBytes) {
  /** For loads and exports. Each thread holds whole row groups, so more would need more memory. */
  static Limits forTransfers() {
    return new Limits(768L << 20, Math.min(4, cores()), null);
  }

  /** For a query on its user's own machine. */
  public static Limits forQueries() {
    return new Limits(null, cores(), null);
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }
}
