package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static dev.tarn.acceptance.maintenance.Vacuuming.ERASE;
import static dev.tarn.acceptance.maintenance.Vacuuming.age;
import static dev.tarn.acceptance.maintenance.Vacuuming.dataFiles;
import static dev.tarn.acceptance.maintenance.Vacuuming.overwrite;
import static dev.tarn.acceptance.maintenance.Vacuuming.plant;
import static dev.tarn.acceptance.maintenance.Vacuuming.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VacuumDeltaIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @Test
  void theLogStaysForItsOwnRetentionAndThenStartsAtACheckpoint() throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA).fill(3, 1);
    age(table, 25);
    table.append(rows(3, 4));

    table.run(Vacuum.DEFAULT);
    assertThat(commit(table, 0)).exists();

    age(table, 6);
    table.run(Vacuum.DEFAULT);

    assertThat(List.of(commit(table, 3).getParent().toFile().list()))
        .filteredOn(name -> name.startsWith("0") && !name.endsWith(".crc"))
        .map(name -> name.replaceFirst("0+", ""))
        .containsExactlyInAnyOrder("3.checkpoint.parquet", "3.json", "4.json");
    assertThat(read(table, AsOf.version(3))).containsExactlyInAnyOrderElementsOf(rows(0, 3));
  }

  @Test
  void keepsTheSidecarsThatACheckpointNamesAndThoseOfTheLastDay() throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA).fill(3, 1);
    String protocol =
        """
        {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["v2Checkpoint"],"writerFeatures":["v2Checkpoint"]}}
        """;
    OtherEngines.commitActions(table, protocol);
    long version = table.run(Optimize.DEFAULT).version();
    Path log = commit(table, 0).getParent();
    String checkpoint = "%020d.checkpoint.".formatted(version);
    Path named = Files.createDirectory(log.resolve("_sidecars")).resolve("named.parquet");
    Files.move(log.resolve(checkpoint + "parquet"), named);
    Files.delete(log.resolve("_last_checkpoint"));
    Files.writeString(
        log.resolve(checkpoint + UUID.randomUUID() + ".json"),
        protocol
            + """
            {"checkpointMetadata":{"version":%s}}
            {"metaData":%s}
            {"sidecar":{"path":"named.parquet","sizeInBytes":%s,"modificationTime":0}}
            """
                .formatted(
                    version, OtherEngines.actions(table, 0, "metaData").get(0), Files.size(named)));
    age(table, 40);
    table.append(rows(3, 4));
    Path old = plant(table, "_delta_log/_sidecars/old.parquet");
    Path young = Files.writeString(named.resolveSibling("young.parquet"), "in the making");

    table.run(Vacuum.DEFAULT);

    assertThat(commit(table, 0)).doesNotExist();
    assertThat(old).doesNotExist();
    assertThat(named).exists();
    assertThat(young).exists();
    assertThat(read(table, AsOf.version(version))).containsExactlyInAnyOrderElementsOf(rows(0, 3));
  }

  @Test
  void aWriterThatIsBehindFindsItsVersionTaken() throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA).fill(2, 1);

    table.run(ERASE);
    assertThat(commit(table, 2)).content().contains("expiredByVacuum").doesNotContain("note");

    age(table, 2);
    table.run(Vacuum.DEFAULT);
    assertThat(commit(table, 2)).doesNotExist();
    assertThat(table.read()).hasSize(2);
  }

  @Test
  void aCommitAsLongAsAPlaceholderIsNotTakenForOne() throws IOException {
    TestTable erased = LAKE.create(TableKind.DELTA).fill(1, 1);
    erased.run(ERASE);
    int length = (int) Files.size(commit(erased, 1));
    TestTable table = LAKE.create(TableKind.DELTA).fill(1, 2);
    String empty = "{\"txn\":{\"appId\":\"%s\",\"version\":1}}\n";
    Files.writeString(commit(table, 2), empty.formatted("a".repeat(length - empty.length() + 2)));
    overwrite(table, 2, 3);

    assertThat(table.run(Vacuum.DEFAULT).outcome())
        .isEqualTo(MaintenanceReport.Outcome.NOTHING_TO_DO);

    assertThat(read(table, AsOf.version(1))).containsExactlyInAnyOrderElementsOf(rows(0, 2));
  }

  @Test
  void keepsAConstraintThatTarnCannotEnforce() throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA).fill(2, 1);
    Files.writeString(
        commit(table, 3),
        Files.readAllLines(commit(table, 0)).stream()
            .filter(line -> line.startsWith("{\"metaData\""))
            .findAny()
            .orElseThrow()
            .replace(
                "\"configuration\":{}",
                "\"configuration\":{\"delta.constraints.small\":\"id < 9\"}"));

    assertThat(table.run(ERASE).outcome()).isEqualTo(MaintenanceReport.Outcome.DONE);

    assertThat(table.read()).hasSize(2);
    assertThatThrownBy(() -> table.append(rows(2, 3)))
        .hasMessageContaining("CHECK constraint small");
  }

  @Test
  void keepsTheChangeFilesOfKeptVersions() throws IOException {
    TestTable table =
        LAKE.create(
                Lake.Store.DISK,
                TableKind.DELTA,
                TableKind.DELTA.define().option("delta.enableChangeDataFeed", "true"))
            .fill(1, 4);
    table.sql("DELETE FROM $t WHERE id = 0");
    Set<Location> expired = changeFiles(table);
    table.sql("DELETE FROM $t WHERE id = 1");
    Set<Location> kept = changeFiles(table);
    kept.removeAll(expired);
    age(table, 10);

    table.run(Vacuum.DEFAULT);

    assertThat(changeFiles(table)).isNotEmpty().isEqualTo(kept);
  }

  @Test
  void skipsACatalogManagedTableWithUniForm() throws IOException {
    TestTable table = LAKE.create(TableKind.CATALOG_MANAGED_DELTA);
    String configuration = "\"configuration\":{";
    Files.writeString(
        commit(table, 0),
        Files.readString(commit(table, 0))
            .replace(
                configuration,
                configuration + "\"delta.universalFormat.enabledFormats\":\"iceberg\","));
    Path orphan = plant(table, "orphan.parquet");

    MaintenanceReport report = table.run(Vacuum.DEFAULT);

    assertThat(report.outcome()).isEqualTo(MaintenanceReport.Outcome.SKIPPED);
    assertThat(report.notes().get(0)).contains("UniForm");
    assertThat(orphan).exists();
  }

  @Test
  void stagedCommitsGoOnlyWithTheirVersions() throws IOException {
    TestTable table = LAKE.create(TableKind.CATALOG_MANAGED_DELTA).fill(2, 1);
    Path old =
        plant(table, "_delta_log/_staged_commits/%020d.%s.json".formatted(1, UUID.randomUUID()));
    Path coming =
        plant(table, "_delta_log/_staged_commits/%020d.%s.json".formatted(9, UUID.randomUUID()));

    table.run(ERASE);

    assertThat(old).doesNotExist();
    assertThat(coming).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "file:", "file://"})
  void keepsAFileThatIsNamedByAnAbsolutePath(String scheme) throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA).fill(1, 2);
    Path file = dataFiles(table).get(0).toPath();
    Files.move(file, file.resolveSibling("a b%" + file.getFileName()));
    respell(table, scheme + table.folder.display() + "/a%20b%25");

    table.run(Vacuum.DEFAULT);

    assertThat(table.read()).hasSize(2);
  }

  @Test
  void refusesALogThatNamesItsFilesOnAnotherHost() throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA).fill(1, 2);
    Location file = dataFiles(table).get(0);
    respell(table, "hdfs://former:8020/table/");

    assertThatThrownBy(() -> table.run(Vacuum.DEFAULT)).hasMessageContaining("by another name");
    assertThat(file.toPath()).exists();
  }

  @Test
  void keepsWhatAShallowCloneNames(@TempDir Path clone) throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA).fill(1, 2);
    Location shared = dataFiles(table).get(0);
    Files.writeString(
        Files.createDirectory(clone.resolve("_delta_log")).resolve(commit(table, 0).getFileName()),
        Files.readString(commit(table, 0))
            + Files.readAllLines(commit(table, 1)).stream()
                .filter(line -> line.startsWith("{\"add\""))
                .findAny()
                .orElseThrow()
                .replace("\"path\":\"", "\"path\":\"" + table.folder + "/"));
    Name name = table.name.parent().child("shallow");
    table
        .tarn
        .tables()
        .register(name, TableDefinition.of("delta", List.of()).withLocation(clone.toString()));
    overwrite(table, 2, 3);

    assertThat(table.run(ERASE).notes()).anyMatch(note -> note.contains("Another table"));
    assertThat(new TestTable(TableKind.DELTA, table.server, table.tarn, name).read())
        .isEqualTo(rows(0, 2));

    table.tarn.tables().drop(name);
    LAKE.shell().run("tarn purge main.default.shallow").succeeded();
    age(table, 10);
    table.run(Vacuum.DEFAULT);
    assertThat(shared.toPath()).doesNotExist();
  }

  @Test
  void leavesItsOwnersFilesInAnExternalFolder(@TempDir Path folder) throws IOException {
    TestTable table =
        LAKE.create(
                Lake.Store.DISK,
                TableKind.DELTA,
                TableKind.DELTA.define().location(folder.toString()))
            .fill(1, 1);
    Path source = plant(table, "source.csv");
    Path orphan = plant(table, "orphan.parquet");

    table.run(Vacuum.DEFAULT);

    assertThat(source).exists();
    assertThat(orphan).doesNotExist();
  }

  @Test
  void keepsWhatTheMirrorHasPromisedAndThenTakesItOutOfTheMirror() throws IOException {
    TestTable table =
        LAKE.create(Lake.Store.DISK, TableKind.DELTA, TableKind.DELTA.define()).fill(1, 2);
    String route = "/iceberg/v1/main/namespaces/default/tables/" + table.name.last();
    Location replaced = dataFiles(table).get(0);
    table.server.get(route);
    overwrite(table, 2, 3);
    String mirror =
        Json.parse(table.server.get(route).body().getBytes(UTF_8), "")
            .get("metadata-location")
            .asText();
    Vacuum halfAnHour = new Vacuum(Duration.ofMinutes(30), true, false);
    age(table, 2);

    assertThat(table.run(halfAnHour).notes()).anyMatch(note -> note.contains("mirror"));
    assertThat(replaced.toPath()).exists();
    assertThat(
            Json.parse(table.server.get(route).body().getBytes(UTF_8), "")
                .at("/metadata/snapshots"))
        .hasSize(1);

    try (Stream<Path> files = Files.list(Location.parseLiteral(mirror).parent().toPath())) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(
            file, java.nio.file.attribute.FileTime.from(Instant.now().minus(Duration.ofHours(7))));
      }
    }
    table.run(halfAnHour);
    assertThat(replaced.toPath()).doesNotExist();
  }

  private static void respell(TestTable table, String prefix) throws IOException {
    Files.writeString(
        commit(table, 1),
        Files.readString(commit(table, 1)).replace("\"path\":\"", "\"path\":\"" + prefix));
    age(table, 10);
  }

  static Path commit(TestTable table, long version) {
    return table.folder.toPath().resolve("_delta_log/%020d.json".formatted(version));
  }

  private static Set<Location> changeFiles(TestTable table) throws IOException {
    return table.everyFile().stream()
        .filter(table.folder.resolve("_change_data")::contains)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
