package dev.tarn.formats.delta;

import dev.tarn.api.error.ConflictException;
import dev.tarn.formats.delta.kernel.CommitDescription;
import dev.tarn.formats.delta.kernel.ExtraActions;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.delta.kernel.ValueRules;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.CompactionWrite;
import dev.tarn.formats.table.TableVersion;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts files in the place of others that have the same rows. Streams pass over such a commit. */
final class CompactionCommit {
  private final DeltaLog log;
  private final Snapshot base;
  private final List<LiveFile> replaced;
  private List<Row> removals = List.of();

  /** The version in which the removals were found. */
  private long checked = TableVersion.NONE;

  private @Nullable Commit tried;

  CompactionCommit(DeltaLog log, Snapshot base, List<LiveFile> replaced) {
    this.log = log;
    this.base = base;
    this.replaced = replaced;
  }

  /** Gives the new version. */
  long make(List<LiveFile> added, CommitLabel label) throws IOException {
    boolean keepsRowIds = WriteRules.Tracking.of(base).rowIds();
    for (int attempt = 0; attempt < log.maxAttempts(); attempt++) {
      LogCommitter committer = log.committer();
      Snapshot latest = log.latest(committer);
      requireSameTable(latest);
      List<Row> actions = new ArrayList<>(removalsIn(latest));
      added.forEach(file -> actions.add(file.addition(false)));
      if (ValueRules.areIn(latest)) {
        // Kernel's checksum would hold the metadata that it was shown.
        committer.amendWith(new ExtraActions(List.of()));
      }
      Commit commit = Commit.of(log, DeltaCompaction.transaction(log, latest), committer, actions);
      CommitDescription description = CommitLabels.describe(label);
      commit.describeAs(
          keepsRowIds ? description.withTag(RowTracking.PRESERVED, "true") : description);
      tried = commit;
      Optional<Long> version = commit.attempt(List.of(), List.of());
      if (version.isPresent()) {
        log.finish(commit, version.get());
        return version.get();
      }
    }
    throw new ConflictException("other writers kept changing it; try again");
  }

  boolean mayHaveLanded() {
    return tried != null && tried.mayHaveLanded();
  }

  private void requireSameTable(Snapshot latest) {
    LoggedMetadata then = LoggedMetadata.of(base);
    LoggedMetadata now = LoggedMetadata.of(latest);
    if (!then.id().equals(now.id())
        || !then.schema().equals(now.schema())
        || !then.partitionColumns().equals(now.partitionColumns())
        || !then.configuration().equals(now.configuration())) {
      throw new ConflictException("its columns or properties have changed meanwhile; try again");
    }
  }

  /** Reading the whole log for each try would lose every race to a busy appender. */
  private List<Row> removalsIn(Snapshot latest) throws IOException {
    if (checked == TableVersion.NONE
        || History.hasRemoval(log, checked + 1, latest.getVersion(), removal -> true)) {
      removals =
          LiveFile.removalsOfUnchanged(latest, log.engine(), replaced)
              .orElseThrow(CompactionWrite::overtaken);
    }
    checked = latest.getVersion();
    return removals;
  }
}
