package dev.tarn.server.protocol.iceberg;

import dev.tarn.api.Name;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.rows.WriteLimits;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.server.TestServer;
import dev.tarn.storage.local.LocalStorage;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/** Reads a table's rows with Iceberg's library, from nothing but what the protocol answers. */
final class MirrorReader implements Commits {
  private final TestServer server;

  private MirrorReader(TestServer server) {
    this.server = server;
  }

  static TableMetadata metadata(TestServer server, Name table) {
    return TableMetadataParser.fromJson(new MirrorReader(server).load(table).text());
  }

  static Table table(TestServer server, Name table) {
    TableMetadata metadata = metadata(server, table);
    FileIO io = new IcebergFileIO(LocalStorage.INSTANCE);
    return new BaseTable(new StaticTableOperations(metadata, io, null), table.last(), report -> {});
  }

  static List<DataFile> files(TestServer server, Name table) {
    return files(table(server, table).newScan().includeColumnStats().planFiles());
  }

  static List<DataFile> files(CloseableIterable<FileScanTask> tasks) {
    return StreamSupport.stream(tasks.spliterator(), false).map(FileScanTask::file).toList();
  }

  static List<Row> rows(TestServer server, TableInfo table) {
    return rows(server, table, Selection.ALL);
  }

  static List<Row> rows(TestServer server, TableInfo table, Selection selection) {
    List<Row> rows = new ArrayList<>();
    TableInfo asIceberg =
        new TableInfo(
            table.id(), table.name(), TableDefinition.of("iceberg", table.columns()), false, null);
    try (RowReader reader =
        Tables.open(
                new TableAccess(
                    asIceberg,
                    LocalStorage.INSTANCE,
                    new MirrorReader(server),
                    () -> "reader",
                    () -> false,
                    false,
                    remark -> {}),
                WriteLimits.forThisHeap())
            .read(selection)) {
      reader.forEachRemaining(rows::add);
    }
    return rows;
  }

  @Override
  public Document load(Name table) {
    TestServer.Answer loaded =
        server.ok(
            "GET /iceberg/v1/%s/namespaces/%s/tables/%s"
                .formatted(table.parts().get(1), table.parts().get(2), table.last()));
    return new Document(
        loaded.text("/metadata-location"), loaded.json().path("metadata").toString());
  }

  @Override
  public void report(Name name, UUID id) {
    throw new AssertionError("A read commits nothing");
  }

  @Override
  public Document commit(Name table, String request) {
    throw new AssertionError("A read commits nothing");
  }
}
