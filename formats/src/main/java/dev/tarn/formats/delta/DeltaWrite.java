package dev.tarn.formats.delta;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.formats.rows.TableWriter;
import dev.tarn.formats.table.ChangeFeed;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Evolution;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableWrite;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Files on their way into one version of a log. */
final class DeltaWrite implements TableWrite {

  private final DeltaLog log;
  private final Removal removal;
  private final Commit first;
  private final WritePlan plan;
  private final @Nullable NewColumns newColumns;
  private final AddedFiles files;
  private final @Nullable ChangeFiles changes;

  private Commit commit;

  private DeltaWrite(DeltaLog log, Removal removal, Commit first, @Nullable NewColumns newColumns) {
    this.log = log;
    this.removal = removal;
    this.first = first;
    this.commit = first;
    this.plan = first.plan();
    this.newColumns = newColumns;
    this.files = new AddedFiles(log.folder().table(), "", plan);
    this.changes =
        first.tracking().changeFeed() && takesOutSomeRows()
            ? new ChangeFiles(log.folder().table(), plan)
            : null;
  }

  /** Starts a write. If there is no log, its commit is the one that makes it. */
  static TableWrite begin(
      DeltaLog log, Removal removal, Evolution evolution, boolean hasLog, TableDefinition loaded)
      throws IOException {
    Optional<Commit> creation =
        hasLog ? Optional.empty() : NewLog.prepare(log, evolution.applyTo(loaded));
    if (creation.isPresent()) {
      // Another first writer may be at work, or may have been killed.
      NewLog.refuseStrayFiles(log.folder(), TableWriter::isOwnName);
      return new DeltaWrite(log, removal, creation.get(), null);
    }
    List<Column> expected = log.expected(loaded.columns());
    NewColumns newColumns =
        evolution.isEmpty() ? null : NewColumns.of(log, expected, evolution, loaded);
    Commit first = Commit.onLatest(log, removal, newColumns);
    if (newColumns == null) {
      requireColumns(first.plan().columns(), expected);
    }
    return new DeltaWrite(log, removal, first, newColumns);
  }

  @Override
  public List<Column> columns() {
    return plan.columns();
  }

  @Override
  public Optional<FileSink> files() {
    return Optional.of(files);
  }

  @Override
  public Optional<String> rowIds() {
    return first.tracking().rowIds()
        ? Optional.of("row tracking (delta.enableRowTracking)")
        : Optional.empty();
  }

  @Override
  public Optional<ChangeFeed> feed() {
    return Optional.ofNullable(changes).map(ChangeFiles::feed);
  }

  @Override
  public long commit(CommitLabel label) throws IOException {
    for (int attempt = 0; attempt < log.maxAttempts(); attempt++) {
      // Writing the files may have taken long. By now the version after the one first read may have
      // been cleaned out of the log, and a commit in its place would never be seen.
      if (log.folder().holdsTable()) {
        commit = rebased();
        if (files.files().isEmpty() && removal.isEmpty() && newColumns == null) {
          return commit.baseVersion();
        }
      } else if (first.tableId() != null || attempt > 0) {
        throw new ConflictException("it was deleted during the write; load it again");
      }
      commit.describeAs(CommitLabels.describe(label));
      Optional<Long> version =
          commit.attempt(files.files(), changes == null ? List.of() : changes.of(label));
      if (version.isPresent()) {
        log.finish(commit, version.get());
        return version.get();
      }
    }
    throw new ConflictException("other writers kept changing it; try again");
  }

  @Override
  public boolean mayHaveLanded() {
    return commit.mayHaveLanded();
  }

  @Override
  public boolean bypassedCatalog() {
    return !(log instanceof CatalogLog) && commit.mayHaveLanded();
  }

  private Commit rebased() {
    Commit latest = Commit.onLatest(log, removal, newColumns);
    if (first.tableId() != null && !first.tableId().equals(latest.tableId())) {
      throw new ConflictException("it was replaced during the write; load it again");
    }
    WritePlan current = latest.plan();
    requireColumns(current.columns(), plan.columns());
    if (!plan.fits(current)) {
      throw new ConflictException("its layout changed during the write; load it again");
    }
    if (takesOutSomeRows() && !latest.tracking().equals(first.tracking())) {
      throw new ConflictException(
          "its change data feed or row tracking was switched during the write; try again");
    }
    return latest;
  }

  private boolean takesOutSomeRows() {
    return removal instanceof Removal.Files && !removal.isEmpty();
  }

  static void requireColumns(List<Column> logged, List<Column> expected) {
    if (!Columns.shape(logged).equals(Columns.shape(expected))) {
      throw new ConflictException("its columns have changed since it was loaded; load it again");
    }
  }
}
