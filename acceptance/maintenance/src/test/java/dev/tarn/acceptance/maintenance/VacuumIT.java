package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static dev.tarn.acceptance.maintenance.Vacuuming.ERASE;
import static dev.tarn.acceptance.maintenance.Vacuuming.age;
import static dev.tarn.acceptance.maintenance.Vacuuming.dataFiles;
import static dev.tarn.acceptance.maintenance.Vacuuming.overwrite;
import static dev.tarn.acceptance.maintenance.Vacuuming.plant;
import static dev.tarn.acceptance.maintenance.Vacuuming.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.table.TableInfo;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds for the vacuum of every format. */
class VacuumIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @ParameterizedTest
  @EnumSource(TableKind.class)
  void deletesWhatItsDryRunFindsAndNothingElse(TableKind kind) throws IOException {
    for (Lake.Store store : Lake.Store.values()) {
      TestTable table = LAKE.create(store, kind, kind.define("part"));
      long first = table.append(rows(0, 4));
      List<Location> replaced = dataFiles(table);
      overwrite(table, 4, 8);
      Set<Location> all = table.everyFile();

      assertThat(table.run(Vacuum.DEFAULT).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
      MaintenanceReport plan = table.run(new Vacuum(Duration.ZERO, true, true));
      assertThat(plan.outcome()).isEqualTo(Outcome.PLANNED);
      assertThat(plan.before().files()).isEqualTo(all.size());
      assertThat(plan.before().minus(plan.after()).files()).isGreaterThanOrEqualTo(replaced.size());
      assertThat(table.everyFile()).isEqualTo(all);

      MaintenanceReport done = table.run(ERASE);

      assertThat(done.outcome()).isEqualTo(Outcome.DONE);
      assertThat(table.everyFile())
          .hasSize((int) done.after().files())
          .doesNotContainAnyElementsOf(replaced);
      assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows(4, 8));
      assertThatThrownBy(() -> read(table, AsOf.version(first)))
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("expired");
      assertThatThrownBy(() -> table.stored().restore(AsOf.version(first)))
          .hasMessageContaining("expired");
      assertThat(table.run(ERASE).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
      table.append(rows(8, 9));
      for (var version : table.stored().history()) {
        assertThat(read(table, AsOf.version(version.version()))).containsAll(rows(4, 8));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  void keepsAnOldVersionThatWasReplacedLately(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind);
    long expired = table.append(rows(0, 1));
    List<Location> needless = dataFiles(table);
    long kept = overwrite(table, 1, 2);
    age(table, 10);
    overwrite(table, 2, 3);

    assertThat(table.run(Vacuum.DEFAULT).outcome()).isEqualTo(Outcome.DONE);

    assertThat(read(table, AsOf.version(kept))).isEqualTo(rows(1, 2));
    assertThat(table.everyFile()).doesNotContainAnyElementsOf(needless);
    assertThatThrownBy(() -> read(table, AsOf.version(expired))).hasMessageContaining("expired");
  }

  @ParameterizedTest
  @CsvSource({
    "DELTA, delta.deletedFileRetentionDuration, interval 20 days",
    "ICEBERG, history.expire.max-snapshot-age-ms, 1728000000",
    "PAIMON, snapshot.time-retained, 20 d"
  })
  void honoursTheTablesOwnRetentionUnlessAnAgeIsNamed(TableKind kind, String key, String value)
      throws IOException {
    TestTable table = LAKE.create(Lake.Store.DISK, kind, kind.define().option(key, value));
    long first = table.append(rows(0, 1));
    overwrite(table, 1, 2);
    age(table, 10);

    table.run(Vacuum.DEFAULT);
    assertThat(read(table, AsOf.version(first))).isEqualTo(rows(0, 1));

    table.run(new Vacuum(Duration.ofDays(7), false, false));
    assertThatThrownBy(() -> read(table, AsOf.version(first))).hasMessageContaining("expired");
  }

  @ParameterizedTest
  @CsvSource({"DELTA, ''", "ICEBERG, data/", "PAIMON, bucket-0/"})
  void deletesOldOrphansOnly(TableKind kind, String data, @TempDir Path elsewhere)
      throws IOException {
    TestTable table = LAKE.create(kind).fill(1, 2);
    Path orphan = plant(table, data + "orphan.parquet");
    Path checksum = plant(table, data + ".orphan.parquet.crc");
    Path draft = plant(table, "." + UUID.randomUUID() + ".tmp/draft.parquet");
    Path outside =
        Files.move(plant(table, "outside.parquet"), elsewhere.resolve("outside.parquet"));
    List<Path> kept =
        List.of(
            Files.writeString(orphan.resolveSibling("young.parquet"), "in progress"),
            plant(table, "_checkpoints/bucket-0/state.parquet"),
            plant(table, data + ".hidden.parquet"),
            plant(table, "nested/_delta_log/00000000000000000000.json"),
            plant(table, "nested/bucket-0/part.parquet"),
            Files.createSymbolicLink(orphan.resolveSibling("bucket-7"), elsewhere),
            outside);

    table.run(Vacuum.DEFAULT);

    assertThat(List.of(orphan, checksum, draft.getParent())).noneMatch(Files::exists);
    assertThat(kept).allMatch(Files::exists);
    assertThat(table.read()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  void keepsAFileThatIsNamedThroughALink(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind).fill(1, 2);
    Path named = dataFiles(table).get(0).toPath();
    Files.createSymbolicLink(named, Files.move(named, named.resolveSibling("moved.parquet")));
    age(table, 10);

    table.run(Vacuum.DEFAULT);

    assertThat(table.read()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"DELTA, 0+2\\.json", "ICEBERG, .*-m0\\.avro", "PAIMON, manifest-[^l].*"})
  void deletesNothingIfMetadataIsUnreadable(TableKind kind, String metadata) throws IOException {
    TestTable table = LAKE.create(kind).fill(2, 1);
    age(table, 10);
    plant(table, "bucket-0/orphan.parquet");
    Path damaged =
        table.everyFile().stream()
            .filter(file -> file.lastSegment().matches(metadata))
            .findAny()
            .orElseThrow()
            .toPath();
    byte[] whole = Files.readAllBytes(damaged);
    Files.write(damaged, Arrays.copyOf(whole, whole.length - 30));
    Set<Location> all = table.everyFile();

    assertThatThrownBy(() -> table.run(Vacuum.DEFAULT))
        .hasMessageStartingWith("Cannot vacuum table");
    Files.delete(damaged);
    all.remove(Location.of(damaged));
    if (kind != TableKind.DELTA) {
      assertThatThrownBy(() -> table.run(Vacuum.DEFAULT))
          .hasMessageStartingWith("Cannot vacuum table");
    }

    assertThat(table.everyFile()).isEqualTo(all);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  void skipsATableThatForbidsIt(TableKind kind) throws IOException {
    TestTable table =
        LAKE.create(Lake.Store.DISK, kind, kind.define().option("gc.enabled", "false"));
    Path orphan = plant(table, "bucket-0/orphan.parquet");

    MaintenanceReport report = table.run(ERASE);

    assertThat(report.outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(report.notes().get(0)).contains("gc.enabled");
    assertThat(orphan).exists();
  }

  @Test
  void skipsAnEncryptedTable() throws IOException {
    TableKind kind = TableKind.ICEBERG_V3;
    TestTable table =
        LAKE.create(Lake.Store.DISK, kind, kind.define().option("encryption.key-id", "master"));
    Path orphan = plant(table, "data/orphan.parquet");

    MaintenanceReport report = table.run(ERASE);

    assertThat(report.outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(report.notes().get(0)).contains("encrypted");
    assertThat(orphan).exists();
  }

  @Test
  void skipsATableThatAnotherStoreHasTakenOver() throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA).fill(1, 1);
    plant(table, "_tarn_holder");

    MaintenanceReport report = table.run(ERASE);

    assertThat(report.outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(report.notes().get(0)).contains("taken over");
  }

  @Test
  void skipsAFederatedTable(@TempDir Path warehouse) {
    LAKE.shell()
        .run(
            "tarn catalog create --name unvacuumed --provider lakehouse-paimon --properties '{\"catalog-backend\": \"filesystem\", \"warehouse\": \"%s\"}'"
                .formatted(warehouse))
        .succeeded();
    Name name = Name.of("default", "unvacuumed", "db", "t");
    LAKE.tarn().schemas().create(name.parent(), SchemaDefinition.empty());
    TableInfo table = LAKE.tarn().tables().create(name, TableKind.PAIMON.define().build());

    MaintenanceReport report = LAKE.tarn().maintenance().run(table, ERASE);

    assertThat(report.outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(report.notes().get(0)).contains("federated");
  }

  @Test
  void anAgeUnderADayNeedsForce() {
    TestTable table = LAKE.create(TableKind.DELTA);

    assertThatThrownBy(() -> table.run(new Vacuum(Duration.ofHours(23), false, false)))
        .hasMessageContaining("--force");
    assertThatThrownBy(() -> table.run(new Vacuum(Duration.ofHours(-1), true, false)))
        .hasMessageContaining("negative");
  }

  @Test
  void showsInTheHistory() {
    TestTable table = LAKE.create(TableKind.ICEBERG).fill(2, 1);

    table.run(ERASE);

    assertThat(LAKE.shell().run("tarn history main.default." + table.name.last()).out())
        .containsIgnoringCase("vacuum")
        .contains("files");
  }
}
