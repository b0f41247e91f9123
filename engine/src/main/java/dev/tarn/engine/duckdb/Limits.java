package dev.tarn.engine.duckdb;

import com.google.common.base.Throwables;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a DuckDB may take of its machine.
 *
 * @param memoryBytes null for DuckDB's own choice, which is most of the machine's
 * @param spillBytes the most that it may write to the temporary folder; null for most of the disk
 * @param sealed whether it is shut off from all but its temporary folder, and its settings locked
 */
public record Limits(
    @Nullable Long memoryBytes, int threads, @Nullable Long spillBytes, boolean sealed) {
  /** The cause of a failure at a limit, for a caller who knows how that was set. */
  public static final class Exceeded extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean spill;

    public Exceeded(boolean spill) {
      super(spill ? "out of temporary space" : "out of memory");
      this.spill = spill;
    }

    public boolean isSpill() {
      return spill;
    }

    public static Optional<Exceeded> behind(Throwable failure) {
      return Throwables.getCausalChain(failure).stream()
          .filter(Exceeded.class::isInstance)
          .map(Exceeded.class::cast)
          .findFirst();
    }
  }

  /** For loads and exports. Each thread holds whole row groups, so more would need more memory. */
  static Limits forTransfers() {
    return new Limits(768L << 20, Math.min(4, cores()), null, false);
  }

  /** For a query on its user's own machine. */
  public static Limits forQueries() {
    return new Limits(null, cores(), null, false);
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }
}
