package dev.tarn.formats.delta;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.formats.partition.PartitionRouter;
import dev.tarn.formats.partition.WriteLimits;
import dev.tarn.formats.rows.Write;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Rows on their way into one version of a log. */
final class DeltaWrite implements Write {

  private final DeltaLog log;
  private final Mode mode;
  private final Commit first;
  private final WritePlan plan;
  private final DataFiles files;
  private final PartitionRouter<?> router;
  private Commit commit;

  private DeltaWrite(
      DeltaLog log, Mode mode, Commit first, List<Column> loaded, WriteLimits limits) {
    this.log = log;
    this.mode = mode;
    this.first = first;
    this.commit = first;
    this.plan = first.plan();
    requireColumns(plan, loaded);
    this.files = new DataFiles(log.folder().storage(), log.folder().table(), plan, limits);
    this.router = new PartitionRouter<>(plan.physical(), limits, files);
  }

  /** Starts a write. If there is no log, its commit is the one that makes it. */
  static Write begin(
      DeltaLog log, Mode mode, boolean hasLog, TableDefinition loaded, WriteLimits limits)
      throws IOException {
    Optional<Commit> creation = hasLog ? Optional.empty() : NewTable.prepare(log, loaded);
    if (creation.isPresent()) {
      // Another first writer may be at work, or may have been killed.
      NewTable.refuseStrayFiles(log.folder(), DataFiles::isOwnName);
    }
    return new DeltaWrite(
        log,
        mode,
        creation.orElseGet(() -> Commit.onLatest(log, mode)),
        log.expected(loaded.columns()),
        limits);
  }

  @Override
  public List<Column> columns() {
    return plan.columns();
  }

  @Override
  public void add(Row row) throws IOException {
    router.add(row);
  }

  @Override
  public long commit() throws IOException {
    router.finish();
    for (int attempt = 0; attempt < log.maxAttempts(); attempt++) {
      // Writing the files may have taken long. By now the version after the one first read may have
      // been cleaned out of the log, and a commit in its place would never be seen.
      if (log.folder().holdsTable()) {
        commit = rebased();
        if (files.actions().isEmpty() && mode == Mode.APPEND) {
          return commit.baseVersion();
        }
      } else if (first.tableId() != null || attempt > 0) {
        throw new ConflictException("it was deleted during the write; load it again");
      }
      Optional<Long> version = commit.attempt(files.actions());
      if (version.isPresent()) {
        log.finish(commit, version.get());
        return version.get();
      }
    }
    throw new ConflictException("other writers kept changing it; try again");
  }

  @Override
  public void close() {
    router.close();
    if (!commit.mayHaveLanded()) {
      files.discard();
    }
  }

  private Commit rebased() {
    Commit latest = Commit.onLatest(log, mode);
    if (first.tableId() != null && !first.tableId().equals(latest.tableId())) {
      throw new ConflictException("it was replaced during the write; load it again");
    }
    WritePlan current = latest.plan();
    requireColumns(current, plan.columns());
    if (!plan.fits(current)) {
      throw new ConflictException("its layout changed during the write; load it again");
    }
    return latest;
  }

  private static void requireColumns(WritePlan plan, List<Column> expected) {
    if (!Columns.shape(plan.columns()).equals(Columns.shape(expected))) {
      throw new ConflictException("its columns have changed since it was loaded; load it again");
    }
  }
}
