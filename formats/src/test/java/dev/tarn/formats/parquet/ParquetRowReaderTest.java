package dev.tarn.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files as other writers make them, and as they were before their table's schema changed. */
class ParquetRowReaderTest {
  @TempDir Path folder;

  @Test
  void readsEveryWayOfStoringATimestamp() throws IOException {
    Path file =
        write(
            """
            required int96 a; required int64 b (TIMESTAMP(MILLIS,true));
            required int64 c (TIMESTAMP(NANOS,false));
            """,
            row ->
                row.append("a", new NanoTime(2_440_587, 1_000_999))
                    .append("b", -1L)
                    .append("c", -1L));

    assertThat(
            read(
                file,
                Column.of("a", Type.TIMESTAMP),
                Column.of("b", Type.TIMESTAMP),
                Column.of("c", Type.TIMESTAMP_NTZ)))
        .isEqualTo(
            Row.of(
                Instant.parse("1969-12-31T00:00:00.001Z"),
                Instant.parse("1969-12-31T23:59:59.999Z"),
                LocalDateTime.parse("1969-12-31T23:59:59.999999")));
  }

  @Test
  void readsListsOfTwoLevels() throws IOException {
    Path file =
        write(
            """
            optional group a (LIST) { repeated int32 item; }
            optional group b (LIST) { repeated group array { required int32 x; } }
            """,
            row -> {
              row.addGroup("a").append("item", 1).append("item", 2);
              row.addGroup("b").addGroup("array").append("x", 3);
            });

    assertThat(
            read(
                file,
                Column.of("a", Type.array(Type.INT)),
                Column.of("b", Type.array(Type.struct(Column.of("x", Type.INT))))))
        .isEqualTo(Row.of(List.of(1, 2), List.of(Row.of(3))));
  }

  @Test
  void findsFieldsThatWereMovedDroppedAndAddedInsideAMap() throws IOException {
    Path file =
        write(
            """
            optional group m (MAP) { repeated group key_value { required int32 key;
              optional group value { optional int32 a; optional int32 b; optional int32 c; } } }
            """,
            row ->
                row.addGroup("m")
                    .addGroup("key_value")
                    .append("key", 0)
                    .addGroup("value")
                    .append("a", 1)
                    .append("b", 2)
                    .append("c", 3));
    Type now =
        Type.struct(Column.of("C", Type.INT), Column.of("d", Type.INT), Column.of("a", Type.INT));

    assertThat(read(file, Column.of("m", Type.map(Type.INT, now))))
        .isEqualTo(Row.of(Map.of(0, Row.of(3, null, 1))));
  }

  @Test
  void findsFieldsByIdWhateverTheirNames() throws IOException {
    Path file =
        write(
            "required int32 a = 2; required int32 b = 1;",
            row -> row.append("a", 20).append("b", 10));
    List<Column> columns =
        List.of(Column.of("a", Type.INT).withId(1), Column.of("b", Type.INT).withId(3));

    try (ParquetRowReader reader =
        ParquetRowReader.open(ParquetFile.local(file), columns, FieldMatch.BY_ID_OR_NAME)) {
      assertThat(reader.read()).isEqualTo(Row.of(10, null));
    }
  }

  @Test
  void neverNarrows() throws IOException {
    Path file = write("required int64 a;", row -> row.append("a", 1L << 40));

    assertThatThrownBy(() -> read(file, Column.of("a", Type.INT)))
        .hasMessage("the field 'required int64 a' cannot be read as INT");
  }

  private Path write(String fields, Consumer<Group> fill) throws IOException {
    Path file = folder.resolve("data.parquet");
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema).build()) {
      Group row = new SimpleGroup(schema);
      fill.accept(row);
      writer.write(row);
    }
    return file;
  }

  private static Row read(Path file, Column... columns) throws IOException {
    try (ParquetRowReader reader =
        ParquetRowReader.open(ParquetFile.local(file), List.of(columns), FieldMatch.BY_NAME)) {
      return reader.read();
    }
  }
}
