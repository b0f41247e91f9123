package dev.tarn.formats.plain;

import static dev.tarn.formats.rows.RowReaders.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.LocalTables;
import dev.tarn.formats.rows.RandomRows;
import dev.tarn.formats.rows.WriteLimits;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetFilesTest {
  private static final ParquetFiles FILES = ParquetFiles.load();
  private static final Column ID = Column.of("id", Type.INT);
  private static final Type NANOS = new Type.Temporal(Type.Kind.TIMESTAMP, 9);
  private static final List<Type> SIMPLE =
      List.of(
          Type.BOOLEAN,
          Type.BYTE,
          Type.SHORT,
          Type.INT,
          Type.LONG,
          Type.FLOAT,
          Type.DOUBLE,
          Type.DATE,
          Type.TIME,
          Type.TIMESTAMP,
          Type.TIMESTAMP_NTZ,
          NANOS,
          Type.STRING,
          Type.BINARY,
          Type.UUID);

  @TempDir Path folder;

  @Test
  void randomColumnsAndRowsComeBackWithoutBeingDeclared() {
    Path file = folder.resolve("out.parquet");
    for (int seed = 0; seed < 40; seed++) {
      RandomRows random = new RandomRows(seed, SIMPLE, List.of("a", "B c", "é.", "list"));
      List<Column> columns = random.fields(3);
      List<Row> rows = random.rows(columns, seed % 10);

      assertThat(FILES.write(file, columns, rows.iterator())).isEqualTo(rows.size());

      RowReader reader = FILES.read(file);
      assertThat(reader.columns()).as("seed %s", seed).isEqualTo(columns);
      assertThat(drain(reader)).as("seed %s", seed).isEqualTo(rows);
    }
  }

  @Test
  void otherWritersTypesBecomeOnesThatHoldThem() throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            """
            message m { optional int32 a (UINT_8); optional int32 b (UINT_32);
              optional int64 c (UINT_64); optional binary d (ENUM); repeated int32 e;
              optional group f (LIST) { repeated int32 array; } }
            """);
    Group row = new SimpleGroup(schema).append("a", 255).append("b", -1).append("c", -1L);
    row.append("d", "RED").append("e", 1).append("e", 2).addGroup("f").append("array", 3);
    Path file = folder.resolve("theirs");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema).build()) {
      writer.write(row);
    }

    assertThat(drain(FILES.read(file)))
        .containsExactly(
            Row.of(
                (short) 255,
                4_294_967_295L,
                new BigDecimal("18446744073709551615"),
                "RED",
                List.of(1, 2),
                List.of(3)));
  }

  @Test
  void aFoldersFilesShareTheirColumnsAndTakeValuesFromTheirFolders() throws IOException {
    write("day=2030-01-02/zip=007/n=1/a", List.of(ID.notNull()), Row.of(1));
    write(
        "day=__HIVE_DEFAULT_PARTITION__/zip=a%2Fb+%C3%A9%/n=-2/b",
        List.of(Column.of("note", Type.STRING).notNull(), Column.of("ID", Type.LONG).notNull()),
        Row.of("x", 2L));
    write("_temporary/c", List.of(ID), Row.of(3));
    Files.writeString(folder.resolve(".a.crc"), "checksum");
    Files.createFile(folder.resolve("marker"));

    RowReader reader = FILES.read(folder);

    assertThat(reader.columns())
        .hasToString("[id LONG NOT NULL, note STRING, day DATE, zip STRING, n INT]");
    assertThat(drain(reader))
        .containsExactly(
            Row.of(1L, null, LocalDate.of(2030, 1, 2), "007", 1),
            Row.of(2L, "x", null, "a/b+é%", -2));
  }

  @Test
  void anExternalTableIsReadAsDeclaredAndIsNotWrittenTo() throws IOException {
    write("month=07/a", List.of(ID, Column.of("undeclared", Type.INT)), Row.of(1, 9), Row.of(2, 9));
    TableRows rows = table(Column.of("month", Type.INT), ID.withType(Type.LONG));

    assertThat(drain(rows.read())).containsExactly(Row.of(7, 1L), Row.of(7, 2L));
    assertThat(drain(rows.read(Selection.ALL.withColumns(List.of("month")))))
        .containsExactly(Row.of(7), Row.of(7));
    assertThat(table().read().columns()).hasToString("[id INT, undeclared INT, month STRING]");
    assertThatThrownBy(() -> rows.read(0)).hasMessageContaining("no versions");
    assertThatThrownBy(() -> rows.append(List.of(Row.of(1, 1L)).iterator()))
        .isInstanceOf(UnsupportedException.class);
    assertThatThrownBy(() -> drain(table(Column.of("month", Type.DATE)).read()))
        .hasMessageContainingAll("c.s.t", "month=07", "no DATE");
  }

  @Test
  void aValueIsNeverRoundedOrTakenForAnotherKind() throws IOException {
    Instant exact = Instant.parse("2030-01-02T03:04:05.123456789Z");
    write(
        "a",
        List.of(Column.of("at", NANOS), Column.of("price", Type.decimal(5, 2)), ID),
        Row.of(exact, new BigDecimal("1.50"), 1));

    assertThat(drain(FILES.read(folder, List.of(Column.of("at", Type.TIMESTAMP)))))
        .containsExactly(Row.of(exact));
    for (Column wrong :
        List.of(
            Column.of("at", Type.LONG), Column.of("price", Type.DOUBLE), ID.withType(Type.DATE))) {
      assertThatThrownBy(() -> drain(FILES.read(folder, List.of(wrong))))
          .hasMessageContainingAll(wrong.name(), "cannot be read as " + wrong.type());
    }
  }

  @Test
  void saysWhyAFolderHasNoRowsToGive() throws IOException {
    assertThatThrownBy(() -> FILES.read(folder.resolve("x"))).hasMessageContaining("not exist");
    assertThatThrownBy(() -> FILES.read(folder)).hasMessageContaining("no files");
    write("a", List.of(ID), Row.of(1));
    write("b", List.of(ID.withType(Type.STRING)), Row.of("1"));
    assertThatThrownBy(() -> FILES.read(folder))
        .hasMessageContaining("column id is STRING in " + folder.resolve("b") + " but INT");
    Files.writeString(folder.resolve("b"), "id,name\n1,one\n2,two\n");
    assertThatThrownBy(() -> FILES.read(folder))
        .hasMessageContaining(folder.resolve("b") + " is unreadable: it is not a Parquet file");
    Files.createFile(Files.createDirectory(folder.resolve("_delta_log")).resolve("0.json"));
    assertThatThrownBy(() -> FILES.read(folder)).hasMessageContaining("_delta_log");
  }

  @Test
  void aFailedWriteLeavesTheOldFile() throws IOException {
    write("a", List.of(ID), Row.of(1));

    assertThatThrownBy(() -> write("a", List.of(ID), Row.of(2), Row.of("three")))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("in row 2, column id");
    assertThatThrownBy(() -> write(".", List.of(ID))).hasMessageContaining("not a regular file");

    assertThat(folder.toFile().list()).containsExactly("a");
    assertThat(drain(FILES.read(folder))).containsExactly(Row.of(1));
  }

  private void write(String name, List<Column> columns, Row... rows) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    FILES.write(file, columns, List.of(rows).iterator());
  }

  private TableRows table(Column... columns) {
    TableDefinition definition =
        TableDefinition.of("parquet", List.of(columns)).withLocation(folder.toString());
    Name name = Name.of("m", "c", "s", "t");
    return LocalTables.open(
        new TableInfo(UUID.randomUUID(), name, definition, false, null),
        null,
        WriteLimits.forThisHeap());
  }
}
