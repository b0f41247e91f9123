package dev.tarn.acceptance.maintenance;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.storage.Location;
import io.delta.kernel.Scan;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.MetadataColumnSpec;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.system.RowTrackingTable;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;

/** Each format's own library at work on a table, as in another engine. */
final class Libraries {
  private static final Engine KERNEL = DefaultEngine.create(new Configuration());

  private Libraries() {}

  /** The rows of a table of integers and text. {@code scratch} is a folder to copy it to. */
  static List<Row> rows(TestTable table, Path scratch) throws IOException {
    return read(table, scratch, false);
  }

  /** The same, each followed by its id and the version that last changed it. */
  static List<Row> rowsWithIds(TestTable table, Path scratch) throws IOException {
    return read(table, scratch, true);
  }

  static Table iceberg(TestTable table) throws IOException {
    String uri = table.server.url() + "/iceberg";
    RESTSessionCatalog catalog =
        new RESTSessionCatalog(
            settings -> HTTPClient.builder(settings).uri(uri).build(),
            (session, settings) -> new IcebergFileIO(table.storage));
    catalog.initialize(
        "tarn",
        Map.of(
            "uri",
            uri,
            "warehouse",
            table.name.prefix(2).last(),
            "rest-metrics-reporting-enabled",
            "false"));
    return catalog.loadTable(
        SessionCatalog.SessionContext.createEmpty(),
        TableIdentifier.of(table.name.parent().last(), table.name.last()));
  }

  static FileStoreTable paimon(Path folder) {
    return FileStoreTableFactory.create(
        LocalFileIO.create(), new org.apache.paimon.fs.Path(folder.toString()));
  }

  private static List<Row> read(TestTable table, Path scratch, boolean ids) throws IOException {
    return switch (table.kind) {
      case DELTA, CATALOG_MANAGED_DELTA -> readDelta(table, onDisk(table, scratch), ids);
      case ICEBERG, ICEBERG_V3 -> readIceberg(iceberg(table), ids);
      case PAIMON, KEYED_PAIMON -> readPaimon(paimon(onDisk(table, scratch)), ids);
    };
  }

  private static Path onDisk(TestTable table, Path scratch) throws IOException {
    if (table.folder.isLocal()) {
      return table.folder.toPath();
    }
    Path copy = Files.createTempDirectory(scratch, "");
    for (Location file : table.everyFile()) {
      Path target =
          copy.resolve(file.relativePath().substring(table.folder.relativePath().length() + 1));
      Files.createDirectories(target.getParent());
      table.storage.download(file, target);
    }
    return copy;
  }

  private static List<Row> readDelta(TestTable table, Path folder, boolean ids) throws IOException {
    SnapshotBuilder snapshots = TableManager.loadSnapshot(folder.toString());
    if (table.kind == TableKind.CATALOG_MANAGED_DELTA) {
      snapshots = snapshots.withMaxCatalogVersion(table.stored().version(null).number());
    }
    io.delta.kernel.Snapshot snapshot = snapshots.build(KERNEL);
    StructType schema =
        ids
            ? snapshot
                .getSchema()
                .addMetadataColumn("row", MetadataColumnSpec.ROW_ID)
                .addMetadataColumn("version", MetadataColumnSpec.ROW_COMMIT_VERSION)
            : snapshot.getSchema();
    Scan scan = snapshot.getScanBuilder().withReadSchema(schema).build();
    var state = scan.getScanState(KERNEL);
    List<Row> rows = new ArrayList<>();
    for (var file : Utils.intoRows(scan.getScanFiles(KERNEL)).toInMemoryList()) {
      CloseableIterator<ColumnarBatch> stored =
          KERNEL
              .getParquetHandler()
              .readParquetFiles(
                  Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                  ScanStateRow.getPhysicalDataReadSchema(state),
                  Optional.empty())
              .map(FileReadResult::getData);
      for (FilteredColumnarBatch batch :
          Scan.transformPhysicalData(KERNEL, state, file, stored).toInMemoryList()) {
        ColumnarBatch data = batch.getData();
        for (int i = 0; i < data.getSize(); i++) {
          int row = i;
          if (batch.getSelectionVector().map(live -> live.getBoolean(row)).orElse(true)) {
            rows.add(
                Row.of(
                    schema.fields().stream()
                        .map(
                            field ->
                                data.getColumnVector(data.getSchema().indexOf(field.getName())))
                        .map(
                            values ->
                                VectorUtils.getValueAsObject(values, values.getDataType(), row))
                        .toArray()));
          }
        }
      }
    }
    return rows;
  }

  private static List<Row> readIceberg(Table table, boolean ids) throws IOException {
    Schema schema = ids ? MetadataColumns.schemaWithRowLineage(table.schema()) : table.schema();
    List<Row> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).project(schema).build()) {
      for (Record record : records) {
        rows.add(
            Row.of(
                schema.columns().stream().map(field -> record.getField(field.name())).toArray()));
      }
    }
    return rows;
  }

  private static List<Row> readPaimon(FileStoreTable table, boolean ids) throws IOException {
    ReadBuilder read = (ids ? new RowTrackingTable(table) : table).newReadBuilder();
    RowType type = read.readType();
    List<Row> rows = new ArrayList<>();
    read.newRead()
        .createReader(read.newScan().plan())
        .forEachRemaining(
            row ->
                rows.add(
                    Row.of(
                        IntStream.range(0, type.getFieldCount())
                            .mapToObj(i -> InternalRowUtils.get(row, i, type.getTypeAt(i)))
                            .map(value -> value instanceof BinaryString ? value.toString() : value)
                            .toArray())));
    return rows;
  }
}
