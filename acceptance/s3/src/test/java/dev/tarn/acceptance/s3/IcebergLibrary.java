package dev.tarn.acceptance.s3;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.table.TableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;

/** Iceberg's Java library, as a client of the REST catalog. */
record IcebergLibrary(TestTable table) implements Library {
  @Override
  public Reader open(Path scratch) throws IOException {
    try (RESTSessionCatalog catalog = connect()) {
      return new GenericReader(load(catalog));
    }
  }

  @Override
  public void deleteRow(TableFile file, int position, Path scratch) throws IOException {
    try (RESTSessionCatalog catalog = connect()) {
      Table loaded = load(catalog);
      DataFile data = entryOf(loaded, file);
      DeleteFile deletes;
      if (table.kind == TableKind.ICEBERG_V3) {
        BaseDVFileWriter writer =
            new BaseDVFileWriter(newFiles(loaded, FileFormat.PUFFIN), location -> null);
        try (writer) {
          writer.delete(data.location(), position, loaded.spec(), data.partition());
        }
        deletes = writer.result().deleteFiles().get(0);
      } else {
        PositionDeleteWriter<Record> writer =
            new GenericFileWriterFactory.Builder(loaded)
                .build()
                .newPositionDeleteWriter(
                    newFiles(loaded, FileFormat.PARQUET).newOutputFile(),
                    loaded.spec(),
                    data.partition());
        try (writer) {
          writer.write(PositionDelete.<Record>create().set(data.location(), position));
        }
        deletes = writer.toDeleteFile();
      }
      loaded.newRowDelta().addDeletes(deletes).commit();
    }
  }

  /** Commits the deletion of the rows that have a value, in the partition of a file. */
  void deleteEqual(TableFile file, String column, Object value) throws IOException {
    try (RESTSessionCatalog catalog = connect()) {
      Table loaded = load(catalog);
      Schema key = loaded.schema().select(column);
      EqualityDeleteWriter<Record> writer =
          new GenericFileWriterFactory.Builder(loaded)
              .equalityFieldIds(new int[] {key.findField(column).fieldId()})
              .equalityDeleteRowSchema(key)
              .build()
              .newEqualityDeleteWriter(
                  newFiles(loaded, FileFormat.PARQUET).newOutputFile(),
                  loaded.spec(),
                  entryOf(loaded, file).partition());
      try (writer) {
        writer.write(GenericRecord.create(key).copy(column, value));
      }
      loaded.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }
  }

  /** Does what else an engine may, such as a rollback. */
  void change(Consumer<Table> change) throws IOException {
    try (RESTSessionCatalog catalog = connect()) {
      change.accept(load(catalog));
    }
  }

  private RESTSessionCatalog connect() {
    String uri = table.server.url() + "/iceberg";
    RESTSessionCatalog catalog =
        new RESTSessionCatalog(
            settings -> HTTPClient.builder(settings).uri(uri).build(),
            (session, settings) -> new IcebergFileIO(table.storage));
    catalog.initialize(
        "tarn", Map.of("uri", uri, "warehouse", "main", "rest-metrics-reporting-enabled", "false"));
    return catalog;
  }

  private Table load(RESTSessionCatalog catalog) {
    return catalog.loadTable(
        SessionCatalog.SessionContext.createEmpty(),
        TableIdentifier.of("default", table.name.last()));
  }

  private static OutputFileFactory newFiles(Table table, FileFormat format) {
    return OutputFileFactory.builderFor(table, 0, 0).format(format).build();
  }

  private static DataFile entryOf(Table table, TableFile file) throws IOException {
    return plan(table, Expressions.alwaysTrue()).stream()
        .filter(entry -> entry.location().endsWith(file.location().lastSegment()))
        .findFirst()
        .orElseThrow();
  }

  private static List<DataFile> plan(Table table, Expression filter) throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().filter(filter).planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    }
    return files;
  }

  private record GenericReader(Table table) implements Reader {
    @Override
    public List<Row> rows() throws IOException {
      // In a file with deletes, the library gives each row its position as one more field.
      int width = table.schema().columns().size();
      return read(IcebergGenerics.read(table)).stream()
          .map(row -> Row.of(IntStream.range(0, width).mapToObj(row::get).toArray()))
          .toList();
    }

    @Override
    public Found find(String column, Object value) throws IOException {
      Expression filter;
      if (value == null) {
        filter = Expressions.isNull(column);
      } else if (value instanceof Number number && Double.isNaN(number.doubleValue())) {
        filter = Expressions.isNaN(column);
      } else {
        filter = Expressions.equal(column, literal(value));
      }
      String id = table.schema().columns().get(0).name();
      return new Found(
          plan(table, filter).size(),
          read(IcebergGenerics.read(table).select(id, column).where(filter)).stream()
              .map(row -> row.get(0))
              .toList());
    }
  }

  private static List<Row> read(IcebergGenerics.ScanBuilder scan) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = scan.build()) {
      records.forEach(record -> rows.add((Row) value(record)));
    }
    return rows;
  }

  private static Object value(Object value) {
    if (value instanceof Record record) {
      return Row.of(
          IntStream.range(0, record.size()).mapToObj(i -> value(record.get(i))).toArray());
    }
    if (value instanceof List<?> list) {
      return list.stream().map(IcebergLibrary::value).toList();
    }
    if (value instanceof Map<?, ?> entries) {
      Map<Object, Object> map = new HashMap<>();
      entries.forEach((key, item) -> map.put(value(key), value(item)));
      return map;
    }
    if (value instanceof ByteBuffer bytes) {
      return ByteBuffers.toByteArray(bytes);
    }
    return value instanceof OffsetDateTime time ? time.toInstant() : value;
  }

  private static Object literal(Object value) {
    if (value instanceof LocalDate date) {
      return (int) date.toEpochDay();
    }
    if (value instanceof LocalTime time) {
      return DateTimeUtil.microsFromTime(time);
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeUtil.microsFromTimestamp(time);
    }
    if (value instanceof Instant instant) {
      return DateTimeUtil.microsFromInstant(instant);
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
