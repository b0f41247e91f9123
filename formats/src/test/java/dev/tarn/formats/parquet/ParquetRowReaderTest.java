package dev.tarn.formats.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.values.EpochMicros;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  /** The stored days are those of {@code java.sql.Date}, which Spark 2 counted by. */
  @ParameterizedTest
  @CsvSource({
    "-719164, 0001-01-01",
    "-719165, 0000-12-31",
    "-354280, 1000-01-01",
    "-354221, 1000-03-01",
    "-141428, 1582-10-04",
    "-141427, 1582-10-15",
    "0, 1970-01-01"
  })
  void readsTheDayThatSparkMeantInItsLegacyCalendar(int stored, LocalDate meant)
      throws IOException {
    Path file =
        write(
            "repeated int32 a (DATE);",
            row -> row.append("a", stored),
            writer -> writer.withExtraMetaData(Map.of("org.apache.spark.version", "2.4.8")));

    assertThat(read(file, Column.of("a", Type.array(Type.DATE)))).isEqualTo(Row.of(List.of(meant)));
  }

  @ParameterizedTest
  @CsvSource({
    "legacyDateTime, 1000-01-01T07:52:58Z, 1000-01-06T08:00:00Z",
    "legacyINT96, 1000-01-06T08:00:00Z, 1000-01-01T07:52:58Z"
  })
  void readsLegacyTimestampsByTheClockOfTheWritersZone(String mark, Instant micros, Instant int96)
      throws IOException {
    long midnight = Instant.parse("1000-01-06T08:00:00Z").toEpochMilli() * 1000;
    Path file =
        write(
            """
            required int64 a (TIMESTAMP(MICROS,true)); required int96 b;
            required int64 c (TIMESTAMP(MICROS,false));
            """,
            row ->
                row.append("a", midnight)
                    .append("b", new NanoTime(2_440_588 - 354_280, Duration.ofHours(8).toNanos()))
                    .append("c", midnight),
            writer ->
                writer.withExtraMetaData(
                    Map.of(
                        "org.apache.spark." + mark,
                        "",
                        "org.apache.spark.timeZone",
                        "America/Los_Angeles")));

    assertThat(
            read(
                file,
                Column.of("a", Type.TIMESTAMP),
                Column.of("b", Type.TIMESTAMP),
                Column.of("c", Type.TIMESTAMP_NTZ)))
        .isEqualTo(Row.of(micros, int96, LocalDateTime.parse("1000-01-06T08:00")));
  }

  @Test
  void readsAnInt96ThatOverflowedInSpark() throws IOException {
    Instant far = Instant.parse("+290000-12-30T23:00:00Z");
    long day = 86_400_000_000L;
    long julian = EpochMicros.of(far) + 2_440_588 * day;
    Path file =
        write(
            "required int96 a;",
            row -> row.append("a", new NanoTime((int) (julian / day), julian % day * 1000)));

    assertThat(read(file, Column.of("a", Type.TIMESTAMP))).isEqualTo(Row.of(far));
  }

  @Test
  void readsLz4WithAndWithoutHadoopsFrames() throws IOException {
    for (CompressionCodecName packing :
        List.of(CompressionCodecName.LZ4, CompressionCodecName.LZ4_RAW)) {
      assertUnpacks(CompressionCodecName.LZ4, new ReadingCodecs().getCompressor(packing)::compress);
    }
  }

  @Test
  void readsBrotli() throws IOException {
    // One block that is stored as it is, and an empty last one.
    assertUnpacks(
        CompressionCodecName.BROTLI,
        page -> {
          int header = ((int) page.size() - 1) << 4 | 1 << 20;
          return BytesInput.concat(
              BytesInput.from(
                  new byte[] {(byte) header, (byte) (header >> 8), (byte) (header >> 16)}),
              page,
              BytesInput.from(new byte[] {3}));
        });
  }

  @Test
  void readsAMapWithoutValuesAsTheListOfItsKeys() throws IOException {
    Path file =
        write(
            "required group a (MAP) { repeated group key_value { required int32 key; } }",
            row -> row.addGroup("a").addGroup("key_value").append("key", 7));

    assertThat(readAsDeclared(file)).isEqualTo(Row.of(List.of(7)));
  }

  @Test
  void readsShapesAndTypesOfTheFutureAsTheirBytes() throws IOException {
    Path file =
        write(
            "required binary a; required binary b (STRING);",
            row -> row.append("a", "x").append("b", "y"));
    byte[] footer =
        footerOf(
            file,
            metadata -> {
              metadata.getSchema().get(1).setLogicalType(LogicalType.GEOMETRY(new GeometryType()));
              metadata.getSchema().get(2).unsetConverted_type();
            });
    // In Thrift, field 10 holds a union, whose member 1 becomes member 9, which has no meaning.
    String known = new String(footer, ISO_8859_1);
    replaceFooter(file, known.replace("bl\u001c", "bl\u009c").getBytes(ISO_8859_1));

    assertThat(readAsDeclared(file)).isEqualTo(Row.of(new byte[] {'x'}, new byte[] {'y'}));
  }

  @Test
  void readsColumnsThatAnEarlyWriterSaidWereShorter() throws IOException {
    Path file =
        write("required int32 a; required int32 b;", row -> row.append("a", 1).append("b", 2));
    replaceFooter(
        file,
        footerOf(
            file,
            metadata -> {
              ColumnMetaData first =
                  metadata
                      .setCreated_by("parquet-mr")
                      .getRow_groups()
                      .get(0)
                      .getColumns()
                      .get(0)
                      .getMeta_data();
              first.setTotal_compressed_size(first.getTotal_compressed_size() - 3);
            }));

    assertThat(readAsDeclared(file)).isEqualTo(Row.of(1, 2));
  }

  @Test
  void noDamageShowsTheNameOfAClass() throws IOException {
    Path file =
        write(
            "optional binary a (STRING); repeated int64 b;",
            row -> row.append("a", "tent").append("b", 2L),
            writer -> writer.withPageWriteChecksumEnabled(false));
    byte[] whole = Files.readAllBytes(file);
    List<String> messages = new ArrayList<>();
    for (int i = 0; i < whole.length; i++) {
      byte[] damaged = whole.clone();
      damaged[i] ^= 0x15;
      Files.write(file, damaged);
      try {
        readAsDeclared(file);
      } catch (TarnException e) {
        messages.add(e.getMessage());
      }
    }

    assertThat(messages)
        .isNotEmpty()
        .noneMatch(Pattern.compile("Exception|java\\.|org\\.apache").asPredicate());
  }

  private static byte[] footerOf(Path file, Consumer<FileMetaData> change) throws IOException {
    FileMetaData metadata =
        new ParquetMetadataConverter().toParquetMetadata(1, Footers.of(ParquetFile.local(file)));
    change.accept(metadata);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, bytes);
    return bytes.toByteArray();
  }

  /** Only the last footer of a file counts. */
  private static void replaceFooter(Path file, byte[] footer) throws IOException {
    ByteBuffer tail = ByteBuffer.allocate(footer.length + 8).order(ByteOrder.LITTLE_ENDIAN);
    Files.write(
        file,
        tail.put(footer).putInt(footer.length).put(ParquetFileWriter.MAGIC).array(),
        StandardOpenOption.APPEND);
  }

  private static Row readAsDeclared(Path file) {
    try (RowReader rows = ParquetFiles.load().read(file)) {
      return rows.hasNext() ? rows.next() : null;
    }
  }

  @Test
  void readsUnsignedNumbersInTheSignedTypesThatPyIcebergDeclares() throws IOException {
    Path file =
        write(
            "required int32 a (INTEGER(32,false)); required int64 b (INTEGER(64,false)); required int32 c (INTEGER(32,false));",
            row -> row.append("a", 1).append("b", 2L).append("c", -1));

    assertThat(read(file, Column.of("a", Type.INT), Column.of("b", Type.LONG)))
        .isEqualTo(Row.of(1, 2L));
    assertThatThrownBy(() -> read(file, Column.of("c", Type.INT)))
        .hasMessageContaining("too large for INT");
  }

  private interface Packing {
    BytesInput pack(BytesInput page) throws IOException;
  }

  private void assertUnpacks(CompressionCodecName codec, Packing packing) throws IOException {
    CodecFactory codecs =
        new CodecFactory(ParquetSettings.CONFIGURATION, 0) {
          @Override
          protected BytesCompressor createCompressor(CompressionCodecName name) {
            return new BytesCompressor() {
              @Override
              public BytesInput compress(BytesInput page) throws IOException {
                return packing.pack(page);
              }

              @Override
              public CompressionCodecName getCodecName() {
                return codec;
              }

              @Override
              public void release() {}
            };
          }
        };
    String text = "tent ".repeat(100);
    Path file =
        write(
            "required binary a (STRING);",
            row -> row.append("a", text),
            writer -> writer.withCodecFactory(codecs).withCompressionCodec(codec));

    assertThat(read(file, Column.of("a", Type.STRING))).isEqualTo(Row.of(text));
  }

  private Path write(String fields, Consumer<Group> fill) throws IOException {
    return write(fields, fill, writer -> writer);
  }

  private Path write(
      String fields, Consumer<Group> fill, UnaryOperator<ExampleParquetWriter.Builder> settings)
      throws IOException {
    Path file = folder.resolve("data.parquet");
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
    try (ParquetWriter<Group> writer =
        settings
            .apply(ExampleParquetWriter.builder(new LocalOutputFile(file)))
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withType(schema)
            .build()) {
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
