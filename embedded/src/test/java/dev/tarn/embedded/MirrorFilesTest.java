package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.rows.Row;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.JulianFields;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirrorFilesTest {
  private static final Name TABLE = SCHEMA.child("t");

  @TempDir Path folder;

  @Test
  void oldMetadataStaysForRunningQueriesAndSnapshotsForTheSourcesRetention() throws IOException {
    Document latest;
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      lake.createDelta(TABLE, null);
      overwrite(lake, 1);
      overwrite(lake, 2);
      latest = overwrite(lake, 3);
    }
    assertThat(filesAfterLoadOnDay(0, latest))
        .filteredOn(name -> name.startsWith("snap-"))
        .hasSize(3);

    assertThat(filesAfterLoadOnDay(1, latest))
        .filteredOn(name -> name.endsWith(".json"))
        .containsExactly("000000000003.metadata.json");
    assertThat(filesAfterLoadOnDay(1, latest))
        .filteredOn(name -> name.startsWith("snap-"))
        .hasSize(3);

    try (TestLakehouse lake = new TestLakehouse(folder, 8)) {
      latest = overwrite(lake, 4);
    }
    assertThat(filesAfterLoadOnDay(9, latest))
        .filteredOn(name -> name.startsWith("snap-"))
        .singleElement()
        .isIn(
            Pattern.compile("snap-[^\"]*")
                .matcher(latest.text())
                .results()
                .map(MatchResult::group)
                .toList());
    try (TestLakehouse lake = new TestLakehouse(folder, 9)) {
      assertThat(overwrite(lake, 5).text())
          .contains("\"total-data-files\":\"1\"", "\"deleted-data-files\":\"1\"");
    }
  }

  @ParameterizedTest
  @CsvSource({"tarn.mirror.version, tarn.mirror.shape", "schemas, damaged"})
  void metadataOfAnEarlierReleaseOrDamagedIsDerivedAnew(String word, String other)
      throws IOException {
    Document first;
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      lake.createDelta(TABLE, null);
      first = overwrite(lake, 1);
    }
    Files.writeString(Location.parse(first.file()).toPath(), first.text().replace(word, other));

    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      assertThat(load(lake).file()).endsWith("2.metadata.json");
      assertThat(load(lake).text()).contains("\"total-records\":\"1\"");
    }
  }

  @Test
  void aServerNoticesThatAnotherHasBegunALostMirrorAnew() throws IOException {
    try (TestLakehouse one = new TestLakehouse(folder, 0)) {
      one.createDelta(TABLE, null);
      Document lost = overwrite(one, 1);
      Files.move(mirrors(), folder.resolve("lost"));

      try (TestLakehouse other = new TestLakehouse(folder, 0)) {
        Document anew = load(other);
        assertThat(load(one)).isEqualTo(anew).isNotEqualTo(lost);
      }
    }
  }

  @Test
  void theMirrorGoesWithItsTableThoughExternalFilesStay() {
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      lake.createDelta(TABLE, folder.resolve("external"));
      overwrite(lake, 1);
      lake.tarn.tables().drop(TABLE);
    }
    assertThat(mirrors()).isNotEmptyDirectory();

    try (TestLakehouse lake = new TestLakehouse(folder, 8)) {
      lake.lakehouse.tidy(() -> false);
    }

    assertThat(mirrors()).isEmptyDirectory();
    assertThat(folder.resolve("external")).isDirectoryContaining("glob:**.parquet");
  }

  @Test
  void loadsThatRaceWithCommitsSeeAtLeastTheirOwn() {
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      TableInfo table = lake.createDelta(TABLE, null);
      Pattern total = Pattern.compile("\"total-records\":\"(\\d+)\"");
      AtomicInteger acknowledged = new AtomicInteger();
      Runnable writer =
          () -> {
            for (long id = 0; id < 4; id++) {
              lake.tarn.rows(table).append(List.of(Row.of(id)).iterator());
              int atLeast = acknowledged.incrementAndGet();
              String shown =
                  total
                      .matcher(load(lake).text())
                      .results()
                      .reduce((a, b) -> b)
                      .orElseThrow()
                      .group(1);
              assertThat(Integer.parseInt(shown)).isBetween(atLeast, 12);
            }
          };
      Stream.generate(() -> CompletableFuture.runAsync(writer, task -> new Thread(task).start()))
          .limit(3)
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  @ParameterizedTest
  @CsvSource({"org.apache.spark.legacyINT96, ''", "org.apache.spark.version, 2.4.8"})
  void anOldInt96InSparksLegacyCalendarIsCopiedAndAModernOneIsNot(String note, String value)
      throws IOException {
    Path files = folder.resolve("external");
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      lake.tarn
          .tables()
          .create(
              TABLE,
              TableDefinition.newBuilder("delta")
                  .column("at", Type.TIMESTAMP)
                  .location(files.toString())
                  .build());

      commitInt96(files, 1, 2000, Map.of(note, value));
      commitInt96(files, 2, 1500, Map.of("org.apache.spark.version", "4.0.2"));
      assertThat(load(lake).text()).contains("\"total-records\":\"4\"");
      assertThat(copies()).isEmpty();

      commitInt96(files, 3, 1500, Map.of(note, value));
      assertThat(load(lake).text()).contains("\"total-records\":\"6\"");
      assertThat(copies()).hasSize(1);
      ParquetMetadata footer = Footers.of(ParquetFile.local(copies().get(0)));
      // The Julian calendar was nine days behind.
      assertThat(footer.getBlocks().get(0).getColumns().get(0).getStatistics().minAsString())
          .startsWith("1499-12-23T");
    }
  }

  /** Adds a null, and the start of a year. */
  private static void commitInt96(Path table, int version, int year, Map<String, String> notes)
      throws IOException {
    Path file = table.resolve(version + ".parquet");
    MessageType schema = MessageTypeParser.parseMessageType("message m { optional int96 at; }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(schema)
            .withExtraMetaData(notes)
            .build()) {
      int day = (int) LocalDate.of(year, 1, 1).getLong(JulianFields.JULIAN_DAY);
      writer.write(new SimpleGroup(schema));
      writer.write(new SimpleGroup(schema).append("at", new NanoTime(day, 0)));
    }
    Files.writeString(
        table.resolve("_delta_log/%020d.json".formatted(version)),
        "{'add':{'path':'%s','partitionValues':{},'size':%s,'modificationTime':1,'dataChange':true}}"
            .formatted(file.getFileName(), Files.size(file))
            .replace('\'', '"'));
  }

  private Document overwrite(TestLakehouse lake, long id) {
    lake.tarn.rows(lake.tarn.tables().load(TABLE)).overwrite(List.of(Row.of(id)).iterator());
    return load(lake);
  }

  private static Document load(TestLakehouse lake) {
    return lake.tarn.tableDocuments("iceberg").load(TABLE);
  }

  private List<String> filesAfterLoadOnDay(int day, Document expected) throws IOException {
    try (TestLakehouse lake = new TestLakehouse(folder, day)) {
      assertThat(load(lake)).isEqualTo(expected);
    }
    try (Stream<Path> files = Files.walk(mirrors())) {
      return files.filter(Files::isRegularFile).map(file -> file.getFileName().toString()).toList();
    }
  }

  private List<Path> copies() throws IOException {
    try (Stream<Path> files = Files.walk(mirrors())) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }

  private Path mirrors() {
    return folder.resolve("warehouse/_tarn_mirrors");
  }
}
