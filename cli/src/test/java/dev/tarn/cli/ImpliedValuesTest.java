package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.engine.Bulk;
import dev.tarn.engine.Loader;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a file's values do not say themselves: a default, and the unit of a duration. */
class ImpliedValuesTest {
  private static final TableDefinition INFERRED = TableDefinition.of("delta", List.of());
  private static final Column STATUS =
      Column.of("status", Type.STRING).withDefaultValue(new Expression.Literal(Type.STRING, "new"));

  private static BulkRig rig;

  @BeforeAll
  static void open(@TempDir Path folder) {
    rig = new BulkRig(folder);
  }

  @AfterAll
  static void close() {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "paimon"})
  void aColumnThatIsLeftOutGetsItsDefault(String format) throws IOException {
    BulkRig.Outcome loaded =
        rig.loadsAlike(text(".csv", "id\n1\n"), table(format, STATUS.notNull())).outcome();

    assertThat(loaded.rows()).containsExactly(Row.of(1, "new"));
    assertThat(loaded.said()).contains("Not in the file, and so given their defaults: status.");
    rig.loadsAlike(text(".csv", "id,status\n1,\n2,old\n"), table(format, STATUS));
  }

  @Test
  void aKeyThatIsLeftOutGetsTheDefaultAndANullDoesNot() throws IOException {
    Path file =
        text(
            ".jsonl",
            """
        {"id": 1, "inner": {}}
        {"id": 2, "status": null, "inner": {"status": null}}
        {"id": 3}
        """);

    assertThat(
            rig.loadsAlike(file, table("iceberg", STATUS, Column.of("inner", Type.struct(STATUS))))
                .outcome()
                .rows())
        .containsExactly(
            Row.of(1, "new", Row.of("new")),
            Row.of(2, null, Row.of((Object) null)),
            Row.of(3, "new", null));
  }

  @Test
  void oneLoadTakesDurationsOfOneUnit(@TempDir Path files) throws IOException {
    duration(files.resolve("a.parquet"), TimeUnit.SECOND);
    duration(files.resolve("b.parquet"), TimeUnit.MILLISECOND);

    for (TableDefinition table :
        List.of(INFERRED, INFERRED.withColumns(List.of(Column.of("d", Type.LONG))))) {
      assertThat(rig.loadsAlike(files, table).outcome().said())
          .singleElement()
          .asString()
          .contains("durations in seconds", "b.parquet has them in milliseconds");
    }
    assertThatThrownBy(() -> ParquetFiles.load().read(files))
        .hasMessageContaining("durations in seconds");
  }

  @Test
  void aTableRemembersTheUnitOfItsDurations(@TempDir Path files) throws IOException {
    Path seconds = duration(files.resolve("a.parquet"), TimeUnit.SECOND);
    Path nanoseconds = duration(files.resolve("b.parquet"), TimeUnit.NANOSECOND);
    TableInfo table = rig.loadsAlike(seconds, INFERRED).table();

    append(table, seconds);

    assertThatThrownBy(() -> append(table, nanoseconds))
        .hasMessageContaining("has them in nanoseconds");
    assertThat(table.columns().get(0).comment()).isEqualTo("Duration in seconds");
    assertThat(rig.rows(table)).containsExactly(Row.of(5L), Row.of(5L));
  }

  private static void append(TableInfo table, Path file) {
    try (InputFiles source =
        InputFiles.open("input", file, InputOptions.ofFlags(List.of()), remark -> {})) {
      new Loader(rig.tarn, Bulk.NEVER, remark -> {}).write(table, source, Loader.Mode.APPEND);
    }
  }

  private static TableDefinition table(String format, Column... more) {
    return TableDefinition.of(
            format, Stream.concat(Stream.of(Column.of("id", Type.INT)), Stream.of(more)).toList())
        .withProperties(format.equals("iceberg") ? Map.of("format-version", "3") : Map.of());
  }

  private static Path text(String ending, String text) throws IOException {
    return Files.writeString(rig.newFile(ending), text);
  }

  private static Path duration(Path file, short unit) throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { optional int64 d; }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(schema)
            .withExtraMetaData(Map.of("ARROW:schema", arrowSchema(unit)))
            .build()) {
      writer.write(new SimpleGroup(schema).append("d", 5L));
    }
    return file;
  }

  private static String arrowSchema(short unit) {
    FlatBufferBuilder out = new FlatBufferBuilder();
    int field =
        Field.createField(
            out,
            out.createString("d"),
            true,
            org.apache.arrow.flatbuf.Type.Duration,
            Duration.createDuration(out, unit),
            0,
            0,
            0);
    int schema =
        Schema.createSchema(
            out, (short) 0, Schema.createFieldsVector(out, new int[] {field}), 0, 0);
    out.finishSizePrefixed(
        Message.createMessage(out, (short) 0, MessageHeader.Schema, schema, 0, 0));
    byte[] message = out.sizedByteArray();
    return Base64.getEncoder()
        .encodeToString(
            ByteBuffer.allocate(Integer.BYTES + message.length).putInt(-1).put(message).array());
  }
}
