package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.rows.Failures;
import dev.tarn.formats.rows.Write;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.paimon.Snapshot;

/**
 * The rows of a Paimon table. A version is a snapshot's id. Commits go straight to the table's
 * folder, which is the commit point of those that go through the catalog too. Only a federated
 * catalog has to see them, since it may have a lock.
 */
public final class PaimonRows implements TableRows {
  private final Tarn tarn;
  private final TableInfo table;
  private final Storage storage;

  private PaimonRows(Tarn tarn, TableInfo table, Storage storage) {
    this.tarn = tarn;
    this.table = table;
    this.storage = storage;
  }

  /** Gives access to a table's rows. Nothing is loaded yet. */
  public static TableRows open(Tarn tarn, TableInfo table, Storage storage) {
    if (!States.hasFiles(table.properties())) {
      throw new UnsupportedException(
          "Table %s is a Paimon %s, and Tarn reads and writes the rows of Paimon's data tables only."
              .formatted(table.name().display(), table.properties().get("type")));
    }
    return new PaimonRows(tarn, table, storage);
  }

  @Override
  public RowReader read(Selection selection) {
    String attempt = attempt("read");
    return Failures.explain(attempt, () -> PaimonScan.read(attempt, folder(), selection));
  }

  @Override
  public List<Version> history() {
    return Failures.explain(
        attempt("read the history of"),
        () ->
            folder().snapshots().safelyGetAllSnapshots().stream()
                .sorted(Comparator.comparingLong(Snapshot::id).reversed())
                .map(PaimonRows::version)
                .toList());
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
    CatalogCommit catalog =
        tarn.catalogs().load(table.name().prefix(2)).federated()
            ? new CatalogCommit(tarn.commits(), table.name())
            : null;
    return Write.run(
        attempt("write to"), () -> new PaimonWrite(folder(), table.columns(), mode, catalog), rows);
  }

  private static Version version(Snapshot snapshot) {
    Map<String, String> summary =
        Map.of(
            "schemaId", Long.toString(snapshot.schemaId()),
            "totalRecordCount", Long.toString(snapshot.totalRecordCount()),
            "deltaRecordCount", Long.toString(snapshot.deltaRecordCount()));
    return new Version(
        snapshot.id(),
        Instant.ofEpochMilli(snapshot.timeMillis()),
        snapshot.commitKind().name(),
        summary);
  }

  private TableFolder folder() {
    return TableFolder.forRows(storage, Location.parse(requireNonNull(table.location())));
  }

  private String attempt(String verb) {
    return verb + " table " + table.name().display();
  }
}
