package dev.tarn.engine.duckdb;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a DuckDB may take of its machine.
 *
 * @param memoryBytes null for DuckDB's own choice, which is most of the machine's
 * @param spillBytes the most that it may write to the temporary folder; null for most of the disk
 * @param sealed whether it is shut off from all but its temporary folder, and its settings locked
 * @param folders those that the seal leaves open too, by their real paths
 */
public record Limits(
    @Nullable Long memoryBytes,
    int threads,
    @Nullable Long spillBytes,
    boolean sealed,
    Set<Path> folders) {
  public Limits(
      @Nullable Long memoryBytes, int threads, @Nullable Long spillBytes, boolean sealed) {
    this(memoryBytes, threads, spillBytes, sealed, Set.of());
  }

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

  /**
   * A seal cannot be widened, so the statement is to begin again with one more of its {@link
   * #folders}. It has changed nothing yet.
   */
  public static final class FolderNeeded extends RuntimeException {
    private static final long serialVersionUID = 1;

    FolderNeeded(Path folder) {
      super(folder.toString());
    }

    public Path folder() {
      return Path.of(requireNonNull(getMessage()));
    }
  }

  /** For work that writes files. Each thread holds whole row groups, so more need more memory. */
  public static Limits forTransfers() {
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
