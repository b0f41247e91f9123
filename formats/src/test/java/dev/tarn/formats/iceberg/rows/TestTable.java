package dev.tarn.formats.iceberg.rows;

import static dev.tarn.formats.rows.RowReaders.drain;

import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.core.Lakehouse;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.source.imports.ImportSources;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.storage.Home;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.sql.SqlStore;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.iceberg.IcebergFormat;
import dev.tarn.formats.rows.LocalTables;
import dev.tarn.formats.rows.WriteLimits;
import dev.tarn.storage.Bulkhead;
import dev.tarn.storage.Location;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.OutputFile;

/** An Iceberg table in a real catalog, as Tarn sees it and as Iceberg's own API changes it. */
final class TestTable implements AutoCloseable {
  static final Name TABLE = Name.of("default", "main", "default", "t");
  static final Column ID = Column.of("id", Type.INT);
  static final Column NAME = Column.of("name", Type.STRING);

  final Tarn tarn;
  private final Store store;
  private final Path warehouse;

  TestTable(Path folder) {
    warehouse = folder.resolve("ware house%20");
    store = SqlStore.sqlite(folder.resolve("tarn.db"));
    tarn =
        Lakehouse.open(
                new Lakehouse.Parts(
                    store,
                    CatalogStorage.local(),
                    List.of(new IcebergFormat(LocalStorage.INSTANCE)),
                    List.of(),
                    List.of(),
                    ImportSources.NONE,
                    new Bulkhead.Group(),
                    new Home(Location.of(folder)),
                    Location.of(warehouse),
                    Clock.systemUTC()))
            .as(Caller.administrator("etl", "test"));
  }

  /** Closes this catalog, moves all that its folder holds to another, and opens it there. */
  TestTable movedTo(Path other) throws IOException {
    close();
    for (Path file : List.of(warehouse, warehouse.resolveSibling("tarn.db"))) {
      Files.move(file, other.resolve(file.getFileName()));
    }
    return new TestTable(other);
  }

  static TableDefinition iceberg(int version, Column... columns) {
    return TableDefinition.of("iceberg", List.of(columns))
        .withProperties(Map.of("format-version", "" + version));
  }

  static Layout by(Expression... partitions) {
    return new Layout(List.of(partitions), List.of(), Layout.Distribution.NONE, List.of());
  }

  static Expression sized(String transform, int size, String... path) {
    return Expression.call(
        transform, new Expression.Literal(Type.INT, "" + size), Expression.field(path));
  }

  static Record record(Schema schema, Object... values) {
    Record record = GenericRecord.create(schema);
    for (int i = 0; i < values.length; i++) {
      record.set(i, values[i]);
    }
    return record;
  }

  TableInfo create(TableDefinition definition) {
    return tarn.tables().create(TABLE, definition);
  }

  void alter(TableChange... changes) {
    tarn.tables().alter(TABLE, List.of(changes));
  }

  TableRows rows() {
    return tarn.rows(tarn.tables().load(TABLE));
  }

  TableRows rows(Commits commits, WriteLimits limits) {
    return LocalTables.open(tarn.tables().load(TABLE), commits, limits);
  }

  TableRows.Appended append(Row... rows) {
    return rows().append(List.of(rows).iterator());
  }

  List<Row> read(String... columns) {
    return drain(rows().read(Selection.ALL.withColumns(List.of(columns))));
  }

  /** The table as it is now, for one commit through Iceberg's API. */
  Table library() {
    return new LoadedTable(tarn.commits(), TABLE, new IcebergFileIO()).table();
  }

  OutputFile newFile(String extension) {
    Table table = library();
    return table
        .io()
        .newOutputFile(table.location() + "/data/" + UUID.randomUUID() + "." + extension);
  }

  List<DataFile> dataFiles() {
    List<DataFile> files = new ArrayList<>();
    library().newScan().includeColumnStats().planFiles().forEach(task -> files.add(task.file()));
    return files;
  }

  /** Every file on the disk but metadata files. */
  List<Path> written() throws IOException {
    try (Stream<Path> files = Files.walk(warehouse)) {
      return files
          .filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".json"))
          .toList();
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
