package dev.tarn.formats.paimon;

import dev.tarn.api.error.TarnException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.SnapshotCommit;
import org.apache.paimon.partition.PartitionStatistics;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.table.Instant;
import org.apache.paimon.utils.SnapshotLoader;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/**
 * Shows a guard each snapshot that Paimon's library is about to commit. The snapshot then lands
 * right after the one that it was built on or not at all, so what the guard saw still holds.
 */
final class GuardedCommit extends CatalogEnvironment {
  private static final long serialVersionUID = 1;

  private final transient UnaryOperator<Snapshot> guard;
  private final transient @Nullable SnapshotCommit catalog;

  private transient volatile @Nullable Refusal refused;

  /** A guard's no. It is an error, so that the library does not take it for a fault of its own. */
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
    this(
        catalog,
        snapshot -> {
          guard.accept(snapshot);
          return snapshot;
        });
  }

  /** The same for a guard that gives the snapshot to commit in the place of the one it is shown. */
  static GuardedCommit amending(UnaryOperator<Snapshot> guard, @Nullable SnapshotCommit catalog) {
    return new GuardedCommit(catalog, guard);
  }

  private GuardedCommit(@Nullable SnapshotCommit catalog, UnaryOperator<Snapshot> guard) {
    super(null, null, null, null, null, null, false, false);
    this.guard = guard;
    this.catalog = catalog;
  }

  /**
   * Runs a commit of this environment's table.
   *
   * @throws Refusal if that is why it failed
   */
  void run(Runnable commit) {
    try {
      commit.run();
    } catch (RuntimeException e) {
      throwIfRefused();
      throw e;
    } finally {
      refused = null;
    }
  }

  /**
   * The library answers whatever a snapshot's commit throws by trying again, for seconds. Each try
   * begins by asking for the latest snapshot, and that is where a refusal gets out.
   */
  @Override
  public SnapshotLoader snapshotLoader() {
    return new SnapshotLoader() {
      @Override
      public Optional<Snapshot> load() {
        throwIfRefused();
        throw new UnsupportedOperationException("Look in the table's folder");
      }

      @Override
      public void rollback(Instant instant) {
        throw new UnsupportedOperationException("Roll back in the table's folder");
      }

      @Override
      public SnapshotLoader copyWithBranch(String branch) {
        return this;
      }
    };
  }

  private void throwIfRefused() {
    Refusal refusal = refused;
    if (refusal != null) {
      throw refusal;
    }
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
        try {
          Snapshot guarded = guard.apply(snapshot);
          // The guard may have taken long, and a vacuum may have freed the snapshot's name again.
          Long latest = catalog == null ? snapshots.latestSnapshotIdFromFileSystem() : null;
          return (latest == null || latest < snapshot.id())
              && target.commit(base, guarded, branch, statistics);
        } catch (Refusal e) {
          refused = e;
          throw e;
        }
      }

      @Override
      public void close() {}
    };
  }
}
