package dev.tarn.cli;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.Bulk;
import dev.tarn.engine.Loader;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.ddl.PartitionParser;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.TableFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB must give each load the table, the remarks and the errors that it gets row by row. */
class BulkLoadTest {
  private static final TableDefinition INFERRED = TableDefinition.of("delta", List.of());

  private static final String PLAIN =
      """
      id,day,name,price,ratio,sold,at,local,nothing
      1,2030-01-02,Tent,7.5,1.5e-05,true,2030-01-02T03:04:05Z,2030-01-02 03:04:05.5,
      -2,1999-12-31,"Rope, ""long""\nand thin",-0.25,0.30000000000000004,False,2030-01-02 03:04:05.123456+01:30,2030-01-02T00:00:00,
      3,,"", 12 ,nan,,,,
      """
          .replace(" 12 ", "12");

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
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void plainCsvGoesThroughDuckDb(String format) throws IOException {
    BulkRig.Loaded loaded = rig.loadsAlike(csv(PLAIN), TableDefinition.of(format, List.of()));

    assertThat(loaded.inBulk()).isTrue();
    assertThat(loaded.outcome().columns())
        .isEqualTo(
            "[id LONG, day DATE, name STRING, price DECIMAL(18,2), ratio DOUBLE, sold BOOLEAN, at TIMESTAMP, local TIMESTAMP_NTZ, nothing STRING]");
    assertThat(loaded.outcome().rows().get(1).get(6))
        .isEqualTo(Instant.parse("2030-01-02T01:34:05.123456Z"));
    assertThat(rig.files(loaded.table()).get(0).statistics().of("id"))
        // The NaN costs a Delta file all its bounds.
        .isEqualTo(
            format.equals("delta")
                ? new FileStatistics.Values(null, null, 0L)
                : new FileStatistics.Values(-2L, 3L, 0L));
  }

  @Test
  void aDeltaFileByDuckDbHasBounds() throws IOException {
    BulkRig.Loaded loaded = rig.loadsAlike(csv("id,x\n1,1.5e-05\n2,-inf\n"), INFERRED);

    assertThat(loaded.inBulk()).isTrue();
    assertThat(rig.files(loaded.table()).get(0).statistics().of("x"))
        .isEqualTo(new FileStatistics.Values(Double.NEGATIVE_INFINITY, 1.5e-05, 0L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      `a;b\\r\\n1; x \\r\\n2;y\\r\\n`         | --keep_empty_rows
      `a\\tb\\n1\\t"x\\n`                   | --no_quotes
      `a,a\\n1,x\\nTotal,y\\n`             | --keep_doubtful_rows
      `1,x\\n2,y\\n`                       | --header_line=0
      `a,b\\n NA ,x\\n2,NA\\n`              | --null=NA
      `a,b\\n 1 , x\\n2,y\\u2003\\n`         | --trim
      `"a","b"\\n"1",""\\n"","y"\\n`        | --ignore_unknown
      `\\ufeffa,b\\n1,x\\n\\n2,y`            | --encoding=UTF-8
      """)
  void soDoOtherPlainDialects(String text, String flag) throws IOException {
    assertThat(rig.loadsAlike(csv(StringEscapeUtils.unescapeJava(text)), INFERRED, flag).inBulk())
        .isTrue();
  }

  /** Values that DuckDB's own casts would round, cut or take for something else. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      DECIMAL(9,2)  | 1.005 1. 1e2 0.10 10000000 -0.00 1_0 .5
      LONG          | 1.5 007 1_000 0x10 1e3 9223372036854775808 +1
      DOUBLE        | 0.1234567890123456789 9007199254740993 1e400 1e-400 12E3 1_0
      FLOAT         | 16777217 0.1 1e40
      DATE          | 2030-01-02T03:04:05 2030-02-30 2030-1-2 infinity epoch 0000-01-01
      TIMESTAMP_NTZ | 2030-01-02T03:04:05Z 2030-01-02T03:04:05.1234567 2030-01-02T24:00:00 2030-02-30T00:00:00
      TIMESTAMP     | 2030-01-02T03:04:05 2030-01-02T03:04:05-00:30 1500-01-02T03:04:05+01:00 2030-01-02T03:04:05+25:00
      BOOLEAN       | yes 2 t
      VARCHAR(2)    | abc é😀
      CHAR(3)       | a abcd
      INT NOT NULL  | "" 1
      """)
  void nothingIsRoundedOrCut(String type, String values) throws IOException {
    for (String value : values.split(" ", -1)) {
      rig.loadsAlike(
          csv("k,v\n1," + value + "\n"),
          TableDefinition.of("delta", ColumnParser.parse("k INT, v " + type)));
    }
  }

  /** How pandas, Spark, Polars, Arrow, PostgreSQL and C write values. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      DOUBLE       | 1.0E-5 1.2345678E7 -2.2250738585072014E-308 0.10000000000000001 NaN -Infinity
      FLOAT        | 1.0E-5 1.50 7
      DECIMAL(9,2) | -0.0 -0.00
      INT          | 7.0 -7.0
      TIMESTAMP    | 2030-01-02T03:04:05+00:00 2030-01-02T03:04:05.000000+0530 2030-01-02T03:04:05-08 2030-01-02T03:04:05.123456000Z
      """)
  void whatOtherProgramsWriteIsPlain(String type, String values) throws IOException {
    Path file = csv("k,v\n1," + values.replace(" ", "\n1,") + "\n");

    assertThat(
            rig.loadsAlike(
                    file, TableDefinition.of("delta", ColumnParser.parse("k INT, v " + type)))
                .inBulk())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1, \"x\"",
        "1,x\r2,y",
        "1,x,z",
        "1",
        ",",
        "  ",
        "1,\"x\"y",
        "1,\"x",
        "1,x\r\n2,y",
        "1,x\nTotal,",
        "1,x\nИтого,",
        "a,b\n1,x",
        "1,x,"
      })
  void anIrregularLineIsReadAsEver(String line) throws IOException {
    rig.loadsAlike(csv("a,b\nk,w\n" + line + "\n"), INFERRED);
  }

  @ParameterizedTest
  @CsvSource({
    "1.5, 1.125, 'DECIMAL(18,3)', true",
    "1.5, 12345678901234.5, 'DECIMAL(38,1)', true",
    "1, 1e-05, DOUBLE, true",
    ", 2030-01-02, DATE, true",
    "1, 007, STRING, true",
    "true, yes, STRING, true",
    "true, ' yes', STRING, true",
    "1, n/a, STRING, true",
    "2030-01-02, 2030-01-02 03:04:05, TIMESTAMP_NTZ, true",
    "1.5e-05, -nan, STRING, true",
    "1.5, -0.0, 'DECIMAL(18,1)', true",
    "1.5, 1.2345678901234567E8, DOUBLE, true",
  })
  void theLastValueHasASayInItsColumnsType(String usual, String last, String type, boolean inBulk)
      throws IOException {
    String rows = ("k," + requireNonNullElse(usual, "") + "\n").repeat(2500);

    BulkRig.Loaded loaded = rig.loadsAlike(csv("k,v\n" + rows + "k," + last + "\n"), INFERRED);

    assertThat(loaded.outcome().columns()).isEqualTo("[k STRING, v " + type + "]");
    assertThat(loaded.inBulk()).isEqualTo(inBulk);
  }

  @Test
  void whatIsNoDataIsLeftOutEitherWay() throws IOException {
    for (String text :
        List.of("k,v\n,kg\na,1\nb,2\n", "k,v\na,1\nb,2\nTotal,3\n", "k,v\na,1\nk,v\nb,2\n")) {
      assertThat(rig.loadsAlike(csv(text), INFERRED).outcome().rows())
          .containsExactly(Row.of("a", 1L), Row.of("b", 2L));
    }
  }

  @Test
  void escapesShortRowsAndBadBytesLoadAlike() throws IOException {
    rig.loadsAlike(csv("k,v\n1,a\\\\b\n"), INFERRED, "--escape=\\");
    rig.loadsAlike(csv("k,v\n1,a\n2\n"), INFERRED, "--pad_short_rows");
    byte[] latin = ("k,v\n" + "1,plain\n".repeat(50_000) + "2,é\n").getBytes(ISO_8859_1);
    BulkRig.Loaded loaded =
        rig.loadsAlike(
            Files.write(rig.newFile(".csv"), latin),
            TableDefinition.of("delta", ColumnParser.parse("k INT")),
            "--ignore_unknown");
    assertThat(loaded.outcome().said().get(0)).contains("Line 50002", "--encoding");
  }

  @Test
  void anErrorFarIntoAFileNamesItsLineAndColumn() throws IOException {
    BulkRig.Loaded loaded =
        rig.loadsAlike(
            csv("k,v\n" + "1,2.5\n".repeat(5000) + "1,2.555\n"),
            TableDefinition.of("iceberg", ColumnParser.parse("k INT, v DECIMAL(9,2)")));

    assertThat(loaded.outcome().said().get(0))
        .startsWith("Line 5002 of input, column 'v': '2.555' does not fit");
  }

  @ParameterizedTest
  @CsvSource({
    "delta, 'name, day'",
    "delta, at",
    "iceberg, 'month(at), name'",
    "iceberg, 'year(day), price'",
    "paimon, 'sold, day'"
  })
  void eachPartitionGetsOneFile(String format, String terms) throws IOException {
    StringBuilder text = new StringBuilder("id,name,day,at,price,sold\n");
    List<String> names = List.of("a", "A", "", "NULL", "a/b=c%20é", "__HIVE_DEFAULT_PARTITION__");
    for (int i = 0; i < 60; i++) {
      text.append(
          "%s,%s,19%s-02-03,1969-1%s-2%sT23:59:59.5Z,%s.5,%s\n"
              .formatted(i, names.get(i % 6), 69 + i % 2, i % 3, i % 4, i % 2, i % 3 == 0));
    }
    Layout layout =
        new Layout(PartitionParser.parse(terms), List.of(), Layout.Distribution.NONE, List.of());

    BulkRig.Loaded loaded =
        rig.loadsAlike(
            csv(text.toString()),
            new TableDefinition(format, null, List.of(), layout, null, Map.of()));

    assertThat(loaded.inBulk()).isTrue();
    assertThat(rig.files(loaded.table()).stream().map(TableFile::partition))
        .hasSizeGreaterThan(1)
        .doesNotHaveDuplicates();
  }

  @Test
  void aFolderGivesItsValuesToTheFilesBelowIt() throws IOException {
    Path folder = rig.newFile("");
    Files.writeString(
        Files.createDirectories(folder.resolve("year=2030")).resolve("a.csv"), "id,name\n1,x\n");
    Files.writeString(
        Files.createDirectories(folder.resolve("year=2031")).resolve("a.csv"), "id,name\n2,y\n");
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("z.csv.gz")))) {
      out.write("name,id\nz,3\n".getBytes(UTF_8));
    }

    BulkRig.Loaded loaded = rig.loadsAlike(folder, INFERRED);

    assertThat(loaded.inBulk()).isTrue();
    assertThat(loaded.outcome().rows())
        .containsExactly(Row.of(1L, "x", 2030L), Row.of(2L, "y", 2031L), Row.of(3L, "z", null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void anyParquetLoadsAlike(String format) {
    int inBulk = 0;
    for (int seed = 0; seed < 6; seed++) {
      RandomData data = new RandomData(seed * 7919L + format.hashCode(), format);
      List<Column> columns = data.storableColumns(4);
      Path file = rig.newFile(".parquet");
      ParquetFiles.load()
          .write(file, columns, Stream.generate(() -> data.row(columns)).limit(40).iterator());

      inBulk += rig.loadsAlike(file, TableDefinition.of(format, columns)).inBulk() ? 1 : 0;
    }
    assertThat(inBulk).isGreaterThan(2);
  }

  @Test
  void nanosecondsLoadOnlyWhereNoneIsLost() {
    List<Column> columns =
        List.of(Column.of("at", Type.timestamp(9)).notNull(), Column.of("n", Type.BYTE));
    for (int nanos : new int[] {1000, 1001}) {
      Path file = rig.newFile(".parquet");
      ParquetFiles.load()
          .write(
              file,
              columns,
              List.of(Row.of(Instant.ofEpochSecond(-5, nanos), (byte) 1)).iterator());

      BulkRig.Loaded loaded = rig.loadsAlike(file, TableDefinition.of("iceberg", List.of()));

      assertThat(loaded.inBulk()).isEqualTo(nanos == 1000);
      assertThat(loaded.outcome().rows()).hasSize(nanos == 1000 ? 1 : 0);
    }
  }

  @Test
  void aPageThatDoesNotMatchItsChecksumIsRefused() throws IOException {
    Path file = parquet(Type.STRING, "a", "marmot", "z");
    String bytes = Files.readString(file, ISO_8859_1);
    Files.writeString(file, bytes.replace("marmot", "parrot"), ISO_8859_1);

    assertThatThrownBy(() -> load(BulkRig.ALWAYS, file, remark -> {}))
        .hasMessageContaining("checksum");
  }

  @Test
  void statisticsThatCallEveryValueNullAreNotBelieved() throws IOException {
    Path file = parquet(Type.LONG, 1L, 2L);
    editFooter(
        file,
        footer -> footer.row_groups.get(0).columns.get(0).meta_data.statistics.setNull_count(2));

    assertThat(rig.loadsAlike(file, INFERRED).outcome().rows())
        .containsExactly(Row.of(1L), Row.of(2L));
  }

  @Test
  void aValueBeyondTheTypeThatItsFileDeclaresIsRefused() throws IOException {
    Path bytes = parquet(Type.INT, 300);
    editFooter(
        bytes,
        footer -> footer.schema.get(1).setLogicalType(null).setConverted_type(ConvertedType.INT_8));
    Path decimals = parquet(Type.decimal(9, 2), new BigDecimal("1234.56"));
    editFooter(decimals, footer -> footer.schema.get(1).setLogicalType(null).setPrecision(5));

    assertThatThrownBy(() -> load(BulkRig.ALWAYS, bytes, remark -> {}))
        .hasMessageContaining("300 does not fit");
    assertThatThrownBy(() -> load(BulkRig.ALWAYS, decimals, remark -> {}))
        .hasMessageContaining("too many digits");
  }

  /** Otherwise delta-rs could not read the table. */
  @Test
  void aRequiredFieldOfANullableStructIsWrittenAsRequired() throws IOException {
    Path file = parquet(Type.struct(Column.of("n", Type.LONG).notNull()), Row.of(1L), null);

    Path written = rig.files(load(BulkRig.ALWAYS, file, remark -> {})).get(0).location().toPath();

    assertThat(Footers.of(ParquetFile.local(written)).getFileMetaData().getSchema().toString())
        .contains("required int64 n");
  }

  /** DuckDB would take minutes to plan the load, and could not be stopped meanwhile. */
  @Test
  void thousandsOfColumnsGoRowByRow() throws IOException {
    String header = IntStream.range(0, 1500).mapToObj(i -> "c" + i).collect(joining(",", "", "\n"));

    TableInfo table = load(BulkRig.ALWAYS, csv(header + "1,".repeat(1499) + "1\n"), remark -> {});

    assertThat(BulkRig.isByDuckDb(rig.files(table).get(0).location().toPath())).isFalse();
  }

  @Test
  void longRowsMakeShortRowGroups() throws IOException {
    Path file =
        csv("k,v\n" + ("1," + "x".repeat(30_000) + "\n").repeat(50) + "1,x\n".repeat(10_000));

    TableInfo table = load(BulkRig.ALWAYS, file, remark -> {});

    Path written = rig.files(table).get(0).location().toPath();
    assertThat(BulkRig.isByDuckDb(written)).isTrue();
    assertThat(Footers.of(ParquetFile.local(written)).getBlocks()).hasSizeGreaterThan(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE})
  void aFileThatChangesDuringItsLoadIsRefused(long bulkFrom) throws IOException {
    Path file = csv("k,v\n1,12");
    Observer writer =
        new Observer() {
          @Override
          public void remark(String text) {}

          @Override
          public Progress begin(String activity) {
            assertThatCode(() -> Files.writeString(file, "3", StandardOpenOption.APPEND))
                .doesNotThrowAnyException();
            return Progress.NONE;
          }
        };

    assertThatThrownBy(() -> load(new Bulk(bulkFrom), file, writer))
        .hasMessageStartingWith("input changed while it was being loaded.");
  }

  private static TableInfo load(Bulk bulk, Path file, Observer observer) {
    try (InputFiles source =
        InputFiles.open("input", file, InputOptions.ofFlags(List.of()), observer)) {
      return new Loader(rig.tarn, bulk, observer).create(rig.newName(), INFERRED, source).table();
    }
  }

  private static Path parquet(Type type, Object... values) {
    Path file = rig.newFile(".parquet");
    ParquetFiles.load()
        .write(
            file,
            List.of(Column.of("v", type)),
            Stream.of(values).map(value -> Row.of(value)).iterator());
    return file;
  }

  /** The footer is followed by its length and four letters. */
  private static void editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(bytes.length - 8);
    int start = bytes.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
    edit.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(8)
            .order(LITTLE_ENDIAN)
            .putInt(out.size() - start)
            .put(bytes, bytes.length - 4, 4)
            .array());
    Files.write(file, out.toByteArray());
  }

  private static Path csv(String text) throws IOException {
    return Files.writeString(rig.newFile(".csv"), text);
  }
}
