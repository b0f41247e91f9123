package dev.tarn.formats.delta;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.formats.rows.RowCheck;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Rows on their way into one commit. Closing it without one deletes the files that it wrote. */
final class Append implements AutoCloseable {
  /** Each of these passes many other appends, and is lost only to a change of the table itself. */
  private static final int MAX_ATTEMPTS = 20;

  private final DeltaLog log;
  private final Commit first;
  private final WritePlan plan;
  private final RowCheck check;
  private final DataFiles files;
  private final PartitionRouter router;
  private Commit commit;
  private long rows;

  private Append(DeltaLog log, Commit first, List<Column> loaded, WriteLimits limits) {
    this.log = log;
    this.first = first;
    this.commit = first;
    this.plan = first.plan();
    requireColumns(plan, loaded);
    this.check = new RowCheck(plan.columns());
    this.files = new DataFiles(log.folder().table(), plan, limits);
    this.router = new PartitionRouter(plan, limits, files);
  }

  /** Starts an append. If there is no log, its commit is the one that makes it. */
  static Append begin(DeltaLog log, boolean hasLog, TableDefinition loaded, WriteLimits limits) {
    Optional<Commit> creation = hasLog ? Optional.empty() : NewTable.prepare(log, loaded);
    return new Append(
        log, creation.orElseGet(() -> Commit.onLatest(log)), loaded.columns(), limits);
  }

  void add(Row row) throws IOException {
    rows++;
    try {
      router.add(check.conform(row));
    } catch (InvalidArgumentException e) {
      throw new InvalidArgumentException("in row %s, %s".formatted(rows, e.getMessage()), e);
    }
  }

  TableRows.Appended commit() throws IOException {
    router.finish();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      // Writing the files may have taken long. By now the version after the one first read may have
      // been cleaned out of the log, and a commit in its place would never be seen.
      if (log.folder().holdsTable()) {
        commit = rebased();
        if (rows == 0) {
          return new TableRows.Appended(0, commit.baseVersion());
        }
      } else if (first.tableId() != null || attempt > 0) {
        throw new ConflictException("it was deleted during the write; load it again");
      }
      Optional<Long> version = commit.attempt(files.actions());
      if (version.isPresent()) {
        commit.runHooks();
        return new TableRows.Appended(rows, version.get());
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
    Commit latest = Commit.onLatest(log);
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
