package dev.tarn.formats.paimon;

import dev.tarn.api.error.TarnException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.SnapshotCommit;
import org.apache.paimon.partition.PartitionStatistics;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/**
 * Shows a guard each snapshot that Paimon's library is about to commit. The snapshot then lands
 * right after the one that it was built on or not at all, so what the guard saw still holds.
 */
final class GuardedCommit extends CatalogEnvironment {
  private static final long serialVersionUID = 1;

  private final transient Consumer<Snapshot> guard;
  private final transient @Nullable SnapshotCommit catalog;

  /** A guard's no. It is an error because the library answers any exception by trying again. */
  static final class Refusal extends Error {
    private static final long serialVersionUID = 1;

    private final TarnException reason;

    Refusal(TarnException reason) {
      super(reason);
      this.reason = reason;
    }

    TarnException reason() {
      return reason;
    }
  }

  /**
   * Makes the environment of one table.
   *
   * @param catalog where snapshots go; null is straight to the table's folder
   */
  GuardedCommit(Consumer<Snapshot> guard, @Nullable SnapshotCommit catalog) {
    super(null, null, null, null, null, null, false, false);
    this.guard = guard;
    this.catalog = catalog;
  }

  @Override
  public SnapshotCommit snapshotCommit(SnapshotManager snapshots) {
    SnapshotCommit target = catalog == null ? super.snapshotCommit(snapshots) : catalog;
    return new SnapshotCommit() {
      @Override
      public boolean commit(
          @Nullable String base,
          Snapshot snapshot,
          String branch,
          List<PartitionStatistics> statistics)
          throws Exception {
        guard.accept(snapshot);
        return target.commit(base, snapshot, branch, statistics);
      }

      @Override
      public void close() {}
    };
  }
}
