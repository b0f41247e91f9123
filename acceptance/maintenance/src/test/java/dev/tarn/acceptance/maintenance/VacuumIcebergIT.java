package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static dev.tarn.acceptance.maintenance.Vacuuming.ERASE;
import static dev.tarn.acceptance.maintenance.Vacuuming.age;
import static dev.tarn.acceptance.maintenance.Vacuuming.dataFiles;
import static dev.tarn.acceptance.maintenance.Vacuuming.overwrite;
import static dev.tarn.acceptance.maintenance.Vacuuming.plant;
import static dev.tarn.acceptance.maintenance.Vacuuming.read;
import static dev.tarn.acceptance.maintenance.Vacuuming.runWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.spi.Document;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class VacuumIcebergIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @Test
  void keepsEachRefForItsOwnRetention() throws IOException {
    TestTable table = LAKE.create(TableKind.ICEBERG);
    long tagged = table.append(rows(0, 1));
    long lapsed = overwrite(table, 1, 2);
    long parent = overwrite(table, 2, 3);
    long head = overwrite(table, 3, 4);
    overwrite(table, 4, 5);
    open(table)
        .manageSnapshots()
        .createTag("audit", tagged)
        .createTag("short", lapsed)
        .setMaxRefAgeMs("short", 1000)
        .createBranch("work", head)
        .setMinSnapshotsToKeep("work", 2)
        .commit();
    age(table, 10);

    MaintenanceReport report = table.run(Vacuum.DEFAULT);

    assertThat(read(table, AsOf.version(tagged))).isEqualTo(rows(0, 1));
    assertThat(read(table, AsOf.version(parent))).isEqualTo(rows(2, 3));
    assertThat(open(table).snapshot(lapsed)).isNull();
    assertThat(open(table).refs()).containsOnlyKeys("main", "audit", "work");
    assertThat(String.join(" ", report.notes()))
        .contains("tag 'audit' keeps", "branch 'work' keeps");
  }

  @Test
  void keepsTheSnapshotThatARollbackHasJustReplaced() throws IOException {
    TestTable table = LAKE.create(TableKind.ICEBERG);
    long first = table.append(rows(0, 1));
    long second = overwrite(table, 1, 2);
    age(table, 10);
    open(table).manageSnapshots().rollbackTo(first).commit();

    table.run(Vacuum.DEFAULT);

    assertThat(read(table, AsOf.version(second))).isEqualTo(rows(1, 2));
  }

  @Test
  void aTagThatComesAfterThePlanKeepsItsSnapshot() {
    TestTable table = LAKE.create(TableKind.ICEBERG);
    long first = table.append(rows(0, 1));
    overwrite(table, 1, 2);

    runWith(table, ERASE, 4, () -> open(table).manageSnapshots().createTag("late", first).commit());

    assertThat(read(table, new AsOf.Tag("late"))).isEqualTo(rows(0, 1));
  }

  @Test
  void keepsTheWayBackToEachFlinkJobsLastCommit() {
    TestTable table = LAKE.create(TableKind.ICEBERG);
    for (String job : List.of("a", "a", "b")) {
      open(table).newAppend().set("flink.job-id", job).commit();
    }
    table.fill(2, 1);

    MaintenanceReport report = table.run(ERASE);

    assertThat(open(table).snapshots())
        .map(snapshot -> snapshot.summary().get("flink.job-id"))
        .containsExactly("a", "b", null, null);
    assertThat(report.notes()).anyMatch(note -> note.contains("Flink job a"));
  }

  @Test
  void keepsTheMetadataLogAndTheStatisticsOfKeptSnapshots() throws IOException {
    TestTable table = LAKE.create(TableKind.ICEBERG);
    Path expired = analyze(table, table.append(rows(0, 1)));
    Path kept = analyze(table, table.append(rows(1, 2)));
    age(table, 10);

    table.run(Vacuum.DEFAULT);

    assertThat(expired).doesNotExist();
    assertThat(kept).exists();
    assertThat(metadata(table).previousFiles())
        .isNotEmpty()
        .allMatch(previous -> table.storage.exists(Location.parseLiteral(previous.file())));
  }

  @Test
  void anErasureDropsTheEntriesOfRemovedDeleteFiles() throws IOException {
    TestTable table = LAKE.create(TableKind.ICEBERG).fill(1, 1);
    List<DeleteFile> deletes = new ArrayList<>();
    for (String name : List.of("data/removed.parquet", "data/live.parquet")) {
      deletes.add(
          FileMetadata.deleteFileBuilder(open(table).spec())
              .ofEqualityDeletes(1)
              .withPath(plant(table, name).toString())
              .withFileSizeInBytes(6)
              .withRecordCount(1)
              .build());
    }
    open(table).newRowDelta().addDeletes(deletes.get(0)).addDeletes(deletes.get(1)).commit();
    open(table).newRewrite().deleteFile(deletes.get(0)).commit();

    table.run(ERASE);

    Table after = open(table);
    assertThat(after.currentSnapshot().allManifests(after.io()))
        .noneMatch(ManifestFile::hasDeletedFiles);
    assertThat(after.newScan().planFiles())
        .flatMap(FileScanTask::deletes)
        .map(DeleteFile::location)
        .containsExactly(deletes.get(1).location());
    assertThat(Path.of(deletes.get(0).location())).doesNotExist();
  }

  @Test
  void keepsWhatASnapshotOfTheTableNamesEvenOnceThatIsDropped() throws IOException {
    TestTable table = LAKE.create(TableKind.ICEBERG).fill(1, 2);
    TestTable copy =
        LAKE.create(
            Lake.Store.DISK,
            TableKind.ICEBERG,
            TableKind.ICEBERG.define().option("gc.enabled", "false"));
    open(copy)
        .newAppend()
        .appendFile(open(table).newScan().planFiles().iterator().next().file())
        .commit();
    Location shared = dataFiles(table).get(0);
    overwrite(table, 2, 3);

    table.run(ERASE);
    assertThat(copy.read()).isEqualTo(rows(0, 2));

    table.tarn.tables().drop(copy.name);
    age(table, 10);
    table.run(Vacuum.DEFAULT);
    assertThat(shared.toPath()).exists();
  }

  @Test
  void keepsWhatADeltaTablesOwnIcebergMetadataStillShows() throws IOException {
    TestTable delta = LAKE.create(TableKind.DELTA).fill(1, 2);
    Location shown = dataFiles(delta).get(0);
    TestTable conversion = LAKE.create(TableKind.ICEBERG);
    open(conversion)
        .newAppend()
        .appendFile(
            DataFiles.builder(open(conversion).spec())
                .withPath(shown.toLiteral())
                .withFileSizeInBytes(1)
                .withRecordCount(2)
                .build())
        .commit();
    Path uniform =
        Files.writeString(
            plant(delta, "metadata/v1.metadata.json"),
            TableMetadataParser.toJson(metadata(conversion)));
    overwrite(delta, 2, 3);

    assertThat(delta.run(ERASE).outcome()).isEqualTo(Outcome.DONE);

    assertThat(List.of(uniform, shown.toPath())).allMatch(Files::exists);
  }

  @Test
  void keepsTheFilesOfADroppedTableInTheSameFolder() throws IOException {
    TestTable dropped = LAKE.create(TableKind.ICEBERG).fill(1, 2);
    Location needed = dataFiles(dropped).get(0);
    String metadata = metadata(dropped).metadataFileLocation();
    dropped.tarn.tables().drop(dropped.name);
    Vacuuming.register(dropped, "again", metadata);
    TestTable table =
        new TestTable(
            TableKind.ICEBERG, dropped.server, dropped.tarn, dropped.name.parent().child("again"));
    overwrite(table, 2, 3);

    assertThat(table.run(ERASE).outcome()).isEqualTo(Outcome.DONE);

    assertThat(needed.toPath()).exists();
  }

  @Test
  void skipsAnExternalTableThatAnotherCatalogWrites(@TempDir Path folder) throws IOException {
    TestTable table =
        LAKE.create(
            Lake.Store.DISK,
            TableKind.ICEBERG,
            TableKind.ICEBERG.define().location(folder.toString()));
    String earlier = metadata(table).metadataFileLocation();
    table.append(rows(0, 1));
    Vacuuming.register(table, table.name.last(), earlier);

    MaintenanceReport report = table.run(ERASE);

    assertThat(report.outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(report.notes().get(0)).contains("another catalog");
  }

  private static Path analyze(TestTable table, long snapshot) throws IOException {
    Path file = plant(table, "metadata/" + snapshot + ".stats");
    open(table)
        .updateStatistics()
        .setStatistics(new GenericStatisticsFile(snapshot, file.toString(), 6, 0, List.of()))
        .commit();
    return file;
  }

  private static TableMetadata metadata(TestTable table) {
    Document document = table.tarn.commits().load(table.name);
    return TableMetadataParser.fromJson(document.file(), document.text());
  }

  /** The table as Iceberg's own library works on it. */
  static Table open(TestTable table) {
    return new BaseTable(
        new TableOperations() {
          private TableMetadata current = metadata(table);

          @Override
          public TableMetadata current() {
            return current;
          }

          @Override
          public TableMetadata refresh() {
            return current;
          }

          @Override
          public void commit(TableMetadata base, TableMetadata next) {
            UpdateTableRequest request =
                new UpdateTableRequest(
                    UpdateRequirements.forUpdateTable(base, next.changes()), next.changes());
            table.tarn.commits().commit(table.name, UpdateTableRequestParser.toJson(request));
            current = metadata(table);
          }

          @Override
          public FileIO io() {
            return new IcebergFileIO(table.storage);
          }

          @Override
          public String metadataFileLocation(String name) {
            return current.location() + "/metadata/" + name;
          }

          @Override
          public LocationProvider locationProvider() {
            return LocationProviders.locationsFor(current.location(), Map.of());
          }
        },
        table.name.last());
  }
}
