package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.rows.TableRows.Appended;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Glimpse;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.formats.partition.WriteLimits;
import dev.tarn.formats.rows.Failures;
import dev.tarn.formats.rows.FileByFileReader;
import dev.tarn.formats.rows.TablePaths;
import dev.tarn.formats.rows.Write;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/** The rows of a Delta table. */
public final class DeltaRows implements TableRows {
  private final TableInfo table;
  private final DeltaLog log;
  private final WriteLimits limits;

  DeltaRows(TableInfo table, DeltaLog log, WriteLimits limits) {
    this.table = table;
    this.log = log;
    this.limits = limits;
  }

  /**
   * Gives access to a table's rows. No file is read yet.
   *
   * @throws UnsupportedException if the table is out of reach
   */
  public static DeltaRows open(TableInfo table, Storage storage) {
    return new DeltaRows(
        table,
        new DeltaLog(new LogFolder(storage, TablePaths.of(table, storage))),
        WriteLimits.forThisHeap());
  }

  /** The same rows, read and committed through the catalog if the table is catalog-managed. */
  public DeltaRows through(Commits commits) {
    return CatalogManaged.is(table)
        ? new DeltaRows(table, new CatalogLog(log.folder(), table, commits), limits)
        : this;
  }

  @Override
  public RowReader read(Selection selection) {
    String attempt = attempt("read");
    return Failures.explain(
        attempt,
        () -> {
          if (hasLog()) {
            return DeltaScan.read(attempt, log, selection);
          }
          if (selection.version() != null) {
            throw new InvalidArgumentException(
                "it has no version " + selection.version() + ", as nothing has been written to it");
          }
          return FileByFileReader.empty(selection.columnsAmong(table.columns()));
        });
  }

  @Override
  public List<Version> history() {
    return Failures.explain(
        attempt("read the history of"), () -> hasLog() ? log.history() : List.of());
  }

  /** The history, with the table's size after each version. */
  public List<Glimpse.Snapshot> snapshots() {
    List<Version> versions = history();
    return Failures.explain(
        attempt("read the history of"), () -> RunningTotals.of(log.folder(), versions));
  }

  @Override
  public Appended append(Iterator<Row> rows) {
    return write(Write.Mode.APPEND, rows);
  }

  @Override
  public Appended overwrite(Iterator<Row> rows) {
    return write(Write.Mode.OVERWRITE, rows);
  }

  private Appended write(Write.Mode mode, Iterator<Row> rows) {
    return Write.run(
        attempt("write to"),
        () -> DeltaWrite.begin(log, mode, hasLog(), table.definition(), limits),
        rows);
  }

  /** An external table may be waiting for its log. A managed one was made with it. */
  private boolean hasLog() throws IOException {
    NewTable.requireNoFileInTheWay(log.folder());
    boolean hasLog = log.folder().holdsTable();
    if (!hasLog && table.managed()) {
      throw new StorageException(
          "its log %s is gone; restore the files or drop the table"
              .formatted(log.folder().location().display()));
    }
    return hasLog;
  }

  private String attempt(String verb) {
    return verb + " table " + table.name().display();
  }
}
