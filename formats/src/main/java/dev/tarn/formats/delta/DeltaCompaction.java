package dev.tarn.formats.delta;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.rows.Row;
import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Column;
import dev.tarn.formats.delta.kernel.Checkpoints;
import dev.tarn.formats.delta.kernel.DeletionVector;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.delta.kernel.ValueRules;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Compaction;
import dev.tarn.formats.table.CompactionWrite;
import dev.tarn.formats.table.FileGroup;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.MergedFiles;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.values.RowCheck;
import dev.tarn.storage.Location;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Compacts a Delta table with commits that have no {@code dataChange}, and a checkpoint. */
final class DeltaCompaction implements Compaction {
  private final DeltaLog log;
  private final Snapshot snapshot;
  private final DeltaVersion version;
  private final WritePlan plan;
  private final RowTracking rowTracking;
  private final Map<Location, LiveFile> logged = new HashMap<>();

  DeltaCompaction(DeltaLog log) {
    this.log = log;
    this.snapshot = log.latest(log.committer());
    this.version = new DeltaVersion(log, snapshot, false);
    RowCheck.requireRepresentable(version.columns());
    this.plan = WritePlan.of(transaction(log, snapshot), log.engine(), null);
    this.rowTracking = RowTracking.of(snapshot, plan);
  }

  /** Refuses a table with a feature that Kernel cannot keep. */
  static Transaction transaction(DeltaLog log, Snapshot snapshot) {
    return DeltaLog.ifSupported(
        () ->
            ValueRules.hiddenIn(snapshot, log.engine())
                .buildUpdateTableTransaction(Commit.ENGINE_INFO, Operation.WRITE)
                .withMaxRetries(0)
                .build(log.engine()));
  }

  @Override
  public TableVersion base() {
    return version;
  }

  @Override
  public long targetBytes() {
    return TargetSize.of(snapshot.getTableProperties());
  }

  @Override
  public List<Layout.SortOrder> order() {
    return snapshot.getClusteringColumnInfos().orElse(List.of()).stream()
        .map(column -> MergedFiles.ascending(List.of(column.getLogicalColumn().getNames())))
        .toList();
  }

  @Override
  public List<FileGroup> groups() throws IOException {
    Map<Row, List<FileGroup.Member>> partitions = new LinkedHashMap<>();
    for (LiveFile live : LiveFile.oldestFirst(snapshot, log.engine(), true)) {
      TableFile file = version.counted(live);
      DeletionVector vector = live.deletionVector();
      logged.put(file.location(), live);
      // Spark reads a time without an offset in its own zone, so no spelling stands for another.
      partitions
          .computeIfAbsent(version.spelledPartition(live), partition -> new ArrayList<>())
          .add(new FileGroup.Member(file, vector == null ? 0 : vector.cardinality()));
    }
    return partitions.values().stream()
        .map(members -> new FileGroup(FileGroup.Merging.ANY, members))
        .toList();
  }

  @Override
  public CompactionWrite begin(List<Layout.SortOrder> order) {
    return new Write(order);
  }

  @Override
  public long surplusMetadata() {
    return snapshot.getVersion() - Checkpoints.latestIn(snapshot);
  }

  @Override
  public boolean remembersRemovals() throws IOException {
    return deletedRowsLast()
        || History.hasRemoval(
            log, Checkpoints.latestIn(snapshot) + 1, snapshot.getVersion(), removal -> true);
  }

  /**
   * A checkpoint's own commit outlasts every cleanup, and one that deletes rows may quote their
   * statistics or its condition. So an empty commit comes first.
   */
  @Override
  public OptionalLong compactMetadata(CommitLabel label) throws IOException {
    if (deletedRowsLast()) {
      long made = new CompactionCommit(log, snapshot, List.of()).make(List.of(), label);
      log.checkpoint(made);
      return OptionalLong.of(made);
    }
    log.checkpoint(snapshot.getVersion());
    return OptionalLong.empty();
  }

  @Override
  public boolean bypassesCatalog() {
    return !(log instanceof CatalogLog);
  }

  private boolean deletedRowsLast() throws IOException {
    return History.hasRemoval(
        log, snapshot.getVersion(), snapshot.getVersion(), History::changesData);
  }

  private final class Write implements CompactionWrite {
    private final AddedFiles added = new AddedFiles(log.folder().table(), "", plan);
    private final List<LiveFile> replaced = new ArrayList<>();
    private final CompactionCommit commit = new CompactionCommit(log, snapshot, replaced);
    private final MergedFiles files;

    Write(List<Layout.SortOrder> order) {
      files = new MergedFiles(added, plan.columns(), rowTracking.columns(), order, targetBytes());
    }

    @Override
    public List<Column> columns() {
      return MergedFiles.unbounded(
          Stream.concat(plan.columns().stream(), rowTracking.columns().stream()).toList());
    }

    @Override
    public Optional<FileSink> files() {
      return Optional.of(files);
    }

    @Override
    public List<Split> replace(List<TableFile> some) {
      List<Split> splits = new ArrayList<>();
      for (TableFile file : some) {
        LiveFile live = requireNonNull(logged.get(file.location()));
        replaced.add(live);
        splits.add(rowTracking.withIds(version.split(file), live));
      }
      files.sendTo(added, version.spelledPartition(replaced.get(replaced.size() - 1)));
      return splits;
    }

    @Override
    public long commit(CommitLabel label) throws IOException {
      return commit.make(added.files(), label);
    }

    @Override
    public boolean mayHaveLanded() {
      return commit.mayHaveLanded();
    }
  }
}
