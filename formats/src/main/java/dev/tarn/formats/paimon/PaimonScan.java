package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.type.Column;
import dev.tarn.formats.rows.Failures;
import dev.tarn.formats.rows.RowCheck;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.TableScan;
import org.apache.paimon.utils.CloseableIterator;
import org.apache.paimon.utils.IOUtils;

/** Reads one snapshot, with the rows of each primary key merged. */
final class PaimonScan implements RowReader {
  private final String attempt;
  private final List<Column> columns;
  private final Function<InternalRow, Row> decoder;
  private final IOManager spills;
  private final CloseableIterator<InternalRow> rows;

  private PaimonScan(String attempt, List<Column> columns, ReadBuilder read) throws IOException {
    this.attempt = attempt;
    this.columns = columns;
    this.decoder = PaimonValues.decoder(read.readType());
    TableScan.Plan plan = read.newScan().plan();
    this.spills = spills();
    this.rows = read.newRead().withIOManager(spills).createReader(plan).toCloseableIterator();
  }

  static RowReader read(String attempt, TableFolder folder, Selection selection)
      throws IOException {
    Long version = selection.version();
    if (version != null && !folder.snapshots().snapshotExists(version)) {
      throw new InvalidArgumentException("it has no version " + version);
    }
    TableSchema schema =
        version == null
            ? folder.schema()
            : folder.schemas().schema(folder.snapshots().snapshot(version).schemaId());
    List<Column> all = PaimonSchemas.describe(schema.toSchema(), folder.location()).columns();
    List<Column> columns = selection.columnsAmong(all);
    RowCheck.requireRepresentable(columns);

    Map<String, String> options = new HashMap<>(schema.options());
    if (version != null) {
      options
          .keySet()
          .removeIf(
              key ->
                  key.matches("scan\\.(mode|snapshot-id|tag-name|timestamp.*|version|watermark)"));
      options.put(CoreOptions.SCAN_SNAPSHOT_ID.key(), version.toString());
    }
    int[] positions = selection.positionsAmong(all).stream().mapToInt(Integer::intValue).toArray();
    return new PaimonScan(
        attempt, columns, folder.table(schema, options).newReadBuilder().withProjection(positions));
  }

  /** Where sorts go that do not fit the memory. No folder is made until one does. */
  static IOManager spills() {
    return IOManager.create(System.getProperty("java.io.tmpdir"));
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    return Failures.explain(attempt, rows::hasNext);
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return Failures.explain(attempt, () -> decoder.apply(rows.next()));
  }

  @Override
  public void close() {
    IOUtils.closeAllQuietly(List.of(rows, spills));
  }
}
