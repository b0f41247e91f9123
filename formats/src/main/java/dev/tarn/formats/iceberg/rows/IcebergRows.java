package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.rows.TableRows.Appended;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.partition.WriteLimits;
import dev.tarn.formats.rows.Failures;
import dev.tarn.formats.rows.Write;
import dev.tarn.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;

/** The rows of an Iceberg table. A version is a snapshot's id. */
public final class IcebergRows implements TableRows {
  private final TableInfo table;
  private final Commits commits;
  private final FileIO io;
  private final WriteLimits limits;

  IcebergRows(Commits commits, TableInfo table, FileIO io, WriteLimits limits) {
    this.table = table;
    this.commits = commits;
    this.io = io;
    this.limits = limits;
  }

  /** Gives access to a table's rows. Nothing is loaded yet. */
  public static TableRows open(Commits commits, TableInfo table, Storage storage) {
    return new IcebergRows(commits, table, new IcebergFileIO(storage), WriteLimits.forThisHeap());
  }

  @Override
  public RowReader read(Selection selection) {
    String attempt = attempt("read");
    return Failures.explain(attempt, () -> IcebergScan.read(attempt, load().table(), selection));
  }

  @Override
  public List<Version> history() {
    return Failures.explain(
        attempt("read the history of"), () -> versions(load().current().snapshots()));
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
        attempt("write to"), () -> new IcebergWrite(load(), table, mode, limits), rows);
  }

  private LoadedTable load() {
    return new LoadedTable(commits, table.name(), io);
  }

  private static List<Version> versions(List<Snapshot> snapshots) {
    List<Snapshot> ordered = new ArrayList<>(snapshots);
    // Writers' clocks may differ. Only format version 1 has no sequence numbers.
    ordered.sort(
        Comparator.comparingLong(Snapshot::sequenceNumber)
            .thenComparingLong(Snapshot::timestampMillis));
    Collections.reverse(ordered);
    return ordered.stream()
        .map(
            snapshot ->
                new Version(
                    snapshot.snapshotId(),
                    Instant.ofEpochMilli(snapshot.timestampMillis()),
                    Objects.requireNonNullElse(snapshot.operation(), ""),
                    Objects.requireNonNullElse(snapshot.summary(), Map.of())))
        .toList();
  }

  private String attempt(String verb) {
    return verb + " table " + table.name().display();
  }
}
