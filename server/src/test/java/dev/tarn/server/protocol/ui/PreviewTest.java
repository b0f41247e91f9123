package dev.tarn.server.protocol.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.Tables;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server reads previews with its own rights, so they must stay inside their bounds. */
class PreviewTest {
  private static final List<Column> COLUMNS = List.of(Column.of("word", Type.STRING));
  private static final String OUTSIDE = "outside its own folder";

  @TempDir Path data;
  @TempDir Path elsewhere;
  private TestServer admin;
  private TestServer reader;

  @BeforeEach
  void start() {
    admin = new TestServer(data, Map.of("auth", "true"));
    reader = admin.addUser("reader");
    admin.grant(
        "reader",
        ObjectKind.METALAKE,
        "default",
        Privilege.USE_CATALOG,
        Privilege.USE_SCHEMA,
        Privilege.SELECT_TABLE);
  }

  @AfterEach
  void stop() {
    admin.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon", "parquet"})
  void aLinkOutOfTheFolderIsFollowedOnlyForAnAdministrator(String format) throws IOException {
    TableInfo table = table(format, Stream.of("marmot"));
    assertThat(rows(reader)).contains("marmot");

    Path file = dataFile(table);
    Files.createSymbolicLink(file, Files.move(file, elsewhere.resolve("moved.parquet")));

    assertThat(rows(reader)).contains(OUTSIDE).doesNotContain("marmot");
    assertThat(rows(admin)).contains("marmot");
  }

  @Test
  void aDeltaLogCannotNameAFileElsewhere() throws IOException {
    TableInfo table = table("delta", Stream.of("marmot"));
    Path file = dataFile(table);
    Path moved = Files.move(file, elsewhere.resolve("moved.parquet"));
    Path commit = folder(table).resolve("_delta_log/00000000000000000001.json");
    Files.writeString(
        commit,
        Files.readString(commit).replace(file.getFileName().toString(), moved.toUri().toString()));

    assertThat(rows(reader)).contains(OUTSIDE).doesNotContain("marmot");
    assertThat(rows(admin)).contains("marmot");
  }

  @Test
  void aFolderThatBecameALinkIsNotFollowed() throws IOException {
    Path folder = folder(table("iceberg", Stream.of("marmot")));
    Files.createSymbolicLink(folder, Files.move(folder, elsewhere.resolve("moved")));

    assertThat(rows(reader)).contains(OUTSIDE).doesNotContain("marmot");
  }

  @Test
  void rowsAndCellsAreCutShort() {
    table("delta", IntStream.range(0, 500).mapToObj(i -> "w".repeat(5000)));

    assertThat(rows(admin))
        .contains("The first 100 rows.")
        .doesNotContain("w".repeat(301))
        .hasSizeLessThan(50_000);
  }

  @Test
  void aFileOverTheLimitIsNotOpened() throws IOException {
    try (RandomAccessFile file =
        new RandomAccessFile(dataFile(table("delta", Stream.of("marmot"))).toFile(), "rw")) {
      file.setLength(513L << 20);
    }

    assertThat(rows(admin)).contains("at most 512 MiB");
  }

  @Test
  void aReadThatHasRunOutOfTimeOpensNoMoreFiles() {
    TableInfo table = table("delta", Stream.of("marmot"));
    TableRows preview = Tables.preview(admin.tarn(), table, true, 1 << 20);

    try (RowReader rows = preview.read()) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(rows::next).hasMessageContaining("took too long");
    } finally {
      Thread.interrupted();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void snapshotsCountTheRowsAfterEachVersion(String format) {
    TableRows rows = admin.tarn().rows(table(format, Stream.of("a", "b")));
    rows.append(List.of(Row.of("c")).iterator());
    rows.overwrite(List.of(Row.of("d")).iterator());

    assertThat(reader.page("/ui/table/default.main.default.t?tab=snapshots"))
        .contains("<polyline")
        .containsSubsequence("\"number\">1<", "\"number\">3<", "\"number\">2<");
  }

  private TableInfo table(String format, Stream<String> words) {
    Tarn tarn = admin.tarn();
    TableInfo table =
        tarn.tables()
            .create(Name.parse("default.main.default.t"), TableDefinition.of(format, COLUMNS));
    Iterator<Row> rows = words.map(word -> Row.of(word)).iterator();
    if (format.equals("parquet")) {
      folder(table).toFile().mkdirs();
      ParquetFiles.load().write(folder(table).resolve("part.parquet"), COLUMNS, rows);
    } else {
      tarn.rows(table).append(rows);
    }
    return table;
  }

  private static String rows(TestServer caller) {
    return caller.page("/ui/table/default.main.default.t/rows");
  }

  private static Path folder(TableInfo table) {
    return Path.of(URI.create(table.location()));
  }

  private static Path dataFile(TableInfo table) throws IOException {
    try (Stream<Path> files = Files.walk(folder(table))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }
}
