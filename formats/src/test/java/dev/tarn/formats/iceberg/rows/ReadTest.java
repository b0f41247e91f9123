package dev.tarn.formats.iceberg.rows;

import static dev.tarn.formats.iceberg.rows.TestTable.ID;
import static dev.tarn.formats.iceberg.rows.TestTable.NAME;
import static dev.tarn.formats.iceberg.rows.TestTable.by;
import static dev.tarn.formats.iceberg.rows.TestTable.iceberg;
import static dev.tarn.formats.iceberg.rows.TestTable.record;
import static dev.tarn.formats.rows.RowReaders.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables as other writers leave them. */
class ReadTest {
  private static final Column PLACE =
      Column.of("place", Type.struct(Column.of("city", Type.STRING), Column.of("zip", Type.INT)));

  private TestTable table;

  @BeforeEach
  void open(@TempDir Path folder) {
    table = new TestTable(folder);
  }

  @AfterEach
  void close() {
    table.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro"})
  void readsEveryTypeAsIcebergWritesIt(String format) throws IOException {
    table.create(
        iceberg(
            3,
            Column.of("time", Type.TIME),
            Column.of("uuid", Type.UUID),
            Column.of("fixed", new Type.Sized(Type.Kind.FIXED, 2)),
            Column.of("nanos", new Type.Temporal(Type.Kind.TIMESTAMP, 9)),
            Column.of("local", Type.TIMESTAMP_NTZ),
            Column.of("money", Type.decimal(20, 2)),
            Column.of("days", Type.map(Type.STRING, Type.array(Type.DATE))),
            PLACE));
    Instant at = Instant.parse("1969-12-31T23:59:59.999999999Z");
    LocalDateTime local = LocalDateTime.parse("1500-03-01T01:02:03.000004");
    UUID uuid = UUID.fromString("f79c3e09-677c-4bbd-a479-3f349cb785e7");
    Object days = Map.of("k", List.of(local.toLocalDate()));
    byte[] fixed = {0, -1};
    BigDecimal money = new BigDecimal("-0.01");
    Schema schema = table.library().schema();
    Record place = record(schema.findType("place").asStructType().asSchema(), "Oslo", null);

    appendFile(
        format,
        record(
            schema,
            local.toLocalTime(),
            uuid,
            fixed,
            at.atOffset(ZoneOffset.UTC),
            local,
            money,
            days,
            place));

    assertThat(table.read())
        .containsExactly(
            Row.of(local.toLocalTime(), uuid, fixed, at, local, money, days, Row.of("Oslo", null)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro"})
  void oldFilesFollowTheSchemaAndOldSnapshotsKeepTheirOwn(String format) throws IOException {
    table.create(iceberg(3, ID, NAME, Column.of("gone", Type.STRING)));
    appendFile(format, record(table.library().schema(), 1, "a", "x"));
    long before = table.library().currentSnapshot().snapshotId();

    table
        .library()
        .updateSchema()
        .updateColumn("id", Types.LongType.get())
        .renameColumn("name", "title")
        .deleteColumn("gone")
        .commit();
    table
        .library()
        .updateSchema()
        .addColumn("gone", Types.StringType.get())
        .addRequiredColumn("day", Types.DateType.get(), Expressions.lit(1))
        .moveFirst("title")
        .commit();

    assertThat(table.read()).containsExactly(Row.of("a", 1L, null, LocalDate.of(1970, 1, 2)));
    assertThat(table.read("day")).containsExactly(Row.of(LocalDate.of(1970, 1, 2)));
    RowReader old = table.rows().read(before);
    assertThat(old.columns()).hasToString("[id INT, name STRING, gone STRING]");
    assertThat(drain(old)).containsExactly(Row.of(1, "a", "x"));
  }

  @Test
  void aPartitionColumnThatWasWidenedReadsInBothVersions() {
    table.create(iceberg(2, ID, NAME).withLayout(by(Expression.field("id"))));
    long before = table.append(Row.of(1, "a")).version();
    table.alter(new ColumnChange.UpdateColumnType(List.of("id"), Type.LONG));

    assertThat(table.read()).containsExactly(Row.of(1L, "a"));
    assertThat(drain(table.rows().read(before))).containsExactly(Row.of(1, "a"));
  }

  @Test
  void aStructWhoseFieldsWereAllReplacedIsNullOnlyWhereItWas() {
    table.create(iceberg(2, ID, Column.of("s", Type.struct(NAME))));
    table.append(Row.of(1, Row.of("a")), Row.of(2, null));
    table.alter(
        new ColumnChange.AddColumn(List.of("s"), ID, Position.LAST),
        new ColumnChange.DropColumn(List.of("s", "name"), false));

    assertThat(table.read()).containsExactly(Row.of(1, Row.of((Object) null)), Row.of(2, null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro"})
  void positionDeletesCount(String format) throws IOException {
    table.create(iceberg(2, ID));
    table.append(Row.of(0), Row.of(1), Row.of(2), Row.of(3));
    String data = table.dataFiles().get(0).location();
    for (long position : List.of(0L, 2L)) {
      PositionDeleteWriter<Record> writer =
          writers(format)
              .build()
              .newPositionDeleteWriter(newFile(format), table.library().spec(), null);
      try (writer) {
        writer.write(PositionDelete.<Record>create().set(data, position));
      }
      table.library().newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }

    assertThat(table.read()).containsExactly(Row.of(1), Row.of(3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro", "puffin"})
  void deletedRowsStayDeletedInEverySnapshotOfAMovedTable(String format, @TempDir Path moved)
      throws IOException {
    table.create(iceberg(format.equals("puffin") ? 3 : 2, ID));
    table.append(Row.of(0), Row.of(1));
    long first = table.append(Row.of(2), Row.of(3)).version();
    List<String> data = table.dataFiles().stream().map(DataFile::location).sorted().toList();
    deletePosition(format, 0, data);
    long second = table.library().currentSnapshot().snapshotId();
    table.append(Row.of(4), Row.of(5));
    deletePosition(
        format,
        0,
        table.dataFiles().stream().map(DataFile::location).filter(f -> !data.contains(f)).toList());

    table = table.movedTo(moved);

    assertThat(table.read()).containsOnly(Row.of(1), Row.of(3), Row.of(5));
    assertThat(drain(table.rows().read(Selection.ALL.withVersion(second))))
        .containsOnly(Row.of(1), Row.of(3));
    assertThat(drain(table.rows().read(Selection.ALL.withVersion(first)))).hasSize(4);
    Table library = table.library();
    for (FileScanTask task : library.newScan().planFiles()) {
      assertThat(task.deletes())
          .isNotEmpty()
          .allMatch(
              file ->
                  library.io().newInputFile(file.location()).getLength() == file.fileSizeInBytes());
    }
    assertThat(library.currentSnapshot().allManifests(library.io()))
        .allMatch(file -> library.io().newInputFile(file.path()).getLength() == file.length());
  }

  @Test
  void deletionVectorsCount() throws IOException {
    table.create(iceberg(3, ID));
    table.rows().append(IntStream.range(0, 70_000).mapToObj(i -> Row.of(i)).iterator());
    Table library = table.library();
    String data = table.dataFiles().get(0).location();
    DVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(library, 1, 1).format(FileFormat.PUFFIN).build(),
            path -> null);
    try (writer) {
      IntStream.range(1, 69_999)
          .forEach(position -> writer.delete(data, position, library.spec(), null));
    }
    DeleteFile vector = writer.result().deleteFiles().get(0);
    library.newRowDelta().addDeletes(vector).commit();

    assertThat(table.read()).containsExactly(Row.of(0), Row.of(69_999));

    library.io().deleteFile(vector.location());
    assertThatThrownBy(table::read)
        .isInstanceOf(StorageException.class)
        .hasMessageContainingAll("delete file", "is gone");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro"})
  void equalityDeletesCountForOlderRowsOnly(String format) throws IOException {
    table.create(iceberg(2, ID, NAME));
    table.append(Row.of(1, "a"), Row.of(2, "b"), Row.of(3, null));
    Schema key = table.library().schema().select("name");
    deleteEqual(format, key, "name", record(key, "a"), record(key, (Object) null));
    table.append(Row.of(4, "a"));

    assertThat(table.read("id")).containsExactly(Row.of(2), Row.of(4));

    table.alter(
        new ColumnChange.DropColumn(List.of("name"), false),
        new ColumnChange.AddColumn(List.of(), NAME, Position.LAST));
    assertThat(table.read()).containsExactly(Row.of(2, null), Row.of(4, null));
  }

  @Test
  void anEqualityDeleteMayTestANestedField() throws IOException {
    table.create(iceberg(2, ID, PLACE));
    table.append(Row.of(1, Row.of("Oslo", 1)), Row.of(2, Row.of("Rome", 2)), Row.of(3, null));
    Schema key = table.library().schema().select("place.zip");
    deleteEqual(
        "parquet",
        key,
        "place.zip",
        record(key, record(key.findType("place").asStructType().asSchema(), 1)));

    assertThat(table.read("id")).containsExactly(Row.of(2), Row.of(3));

    table.alter(new ColumnChange.DropColumn(List.of("place", "zip"), false));
    assertThat(table.read()).containsExactly(Row.of(2, Row.of("Rome")), Row.of(3, null));
  }

  @Test
  void anImportedFileIsReadByTheNameMappingAndItsPartition(@TempDir Path folder)
      throws IOException {
    table.create(iceberg(2, NAME.notNull(), ID, PLACE).withLayout(by(Expression.field("name"))));
    Path file = folder.resolve("hive.parquet");
    List<Column> stored = List.of(Column.of("stray", Type.struct(ID)), PLACE, ID);
    try (ParquetRowWriter writer =
        new ParquetRowWriter(
            ParquetFile.local(file), stored, CompressionCodecName.SNAPPY, 1, 1 << 20)) {
      writer.write(Row.of(Row.of(9), Row.of("Oslo", 150), 1));
    }
    addFile(file, "name=a");

    assertThatThrownBy(table::read)
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContainingAll("no field ids", "schema.name-mapping.default");

    table.alter(
        Change.setProperty(
            "schema.name-mapping.default",
            NameMappingParser.toJson(MappingUtil.create(table.library().schema()))));
    table.alter(new ColumnChange.RenameColumn(List.of("id"), "key"));
    assertThat(table.read()).containsExactly(Row.of("a", 1, Row.of("Oslo", 150)));
    assertThat(table.read("name")).containsExactly(Row.of("a"));
  }

  @Test
  void aColumnThatRowsCannotHoldCanBeLeftOut() {
    table.create(iceberg(3, ID, NAME));
    table.append(Row.of(1, "a"));
    table.alter(
        new ColumnChange.AddColumn(List.of(), Column.of("v", Type.VARIANT), Position.FIRST));

    assertThatThrownBy(table::read)
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("v is VARIANT");
    assertThat(table.read("name", "id")).containsExactly(Row.of("a", 1));
  }

  @Test
  void saysWhatItCannotRead(@TempDir Path folder) throws IOException {
    table.create(iceberg(2, ID));
    table.append(Row.of(1));
    assertThatThrownBy(() -> table.rows().read(7))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("no snapshot 7");
    assertThatThrownBy(() -> table.read("di"))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll("no column 'di'", "are: id");

    Path data = Location.parseLiteral(table.dataFiles().get(0).location()).toPath();
    Files.writeString(data, "not Parquet at all");
    assertThatThrownBy(table::read)
        .isInstanceOf(StorageException.class)
        .hasMessageContaining(data + " is unreadable");
    Files.delete(data);
    assertThatThrownBy(table::read)
        .isInstanceOf(StorageException.class)
        .hasMessageContaining(data + " is gone");

    addFile(Files.writeString(folder.resolve("a.orc"), "ORC"), "");
    assertThatThrownBy(() -> table.rows().read())
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("a.orc is ORC");
  }

  private void addFile(Path file, String partition) throws IOException {
    Table library = table.library();
    library
        .newAppend()
        .appendFile(
            org.apache.iceberg.DataFiles.builder(library.spec())
                .withPath(file.toString())
                .withPartitionPath(partition)
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(1)
                .build())
        .commit();
  }

  private void appendFile(String format, Record record) throws IOException {
    DataWriter<Record> writer =
        writers(format).build().newDataWriter(newFile(format), table.library().spec(), null);
    try (writer) {
      writer.write(record);
    }
    table.library().newAppend().appendFile(writer.toDataFile()).commit();
  }

  private void deletePosition(String format, long position, List<String> data) throws IOException {
    Table library = table.library();
    RowDelta delta = library.newRowDelta();
    if (format.equals("puffin")) {
      DVFileWriter writer =
          new BaseDVFileWriter(
              OutputFileFactory.builderFor(library, 1, 1).format(FileFormat.PUFFIN).build(),
              path -> null);
      try (writer) {
        data.forEach(file -> writer.delete(file, position, library.spec(), null));
      }
      writer.result().deleteFiles().forEach(delta::addDeletes);
    } else {
      PositionDeleteWriter<Record> writer =
          writers(format).build().newPositionDeleteWriter(newFile(format), library.spec(), null);
      try (writer) {
        data.forEach(file -> writer.write(PositionDelete.<Record>create().set(file, position)));
      }
      delta.addDeletes(writer.toDeleteFile());
    }
    delta.commit();
  }

  private void deleteEqual(String format, Schema key, String field, Record... records)
      throws IOException {
    EqualityDeleteWriter<Record> writer =
        writers(format)
            .equalityFieldIds(new int[] {key.findField(field).fieldId()})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(newFile(format), table.library().spec(), null);
    try (writer) {
      writer.write(List.of(records));
    }
    table.library().newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  private GenericFileWriterFactory.Builder writers(String format) {
    return new GenericFileWriterFactory.Builder(table.library())
        .dataFileFormat(FileFormat.fromString(format))
        .deleteFileFormat(FileFormat.fromString(format));
  }

  private EncryptedOutputFile newFile(String format) {
    return EncryptedFiles.plainAsEncryptedOutput(table.newFile(format));
  }
}
