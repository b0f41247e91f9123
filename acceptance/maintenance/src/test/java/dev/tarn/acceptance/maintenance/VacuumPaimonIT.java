package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static dev.tarn.acceptance.maintenance.Vacuuming.ERASE;
import static dev.tarn.acceptance.maintenance.Vacuuming.age;
import static dev.tarn.acceptance.maintenance.Vacuuming.dataFiles;
import static dev.tarn.acceptance.maintenance.Vacuuming.overwrite;
import static dev.tarn.acceptance.maintenance.Vacuuming.read;
import static dev.tarn.acceptance.maintenance.Vacuuming.runWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.AsOf;
import dev.tarn.formats.paimon.PaimonFileIO;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.stats.Statistics;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class VacuumPaimonIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @Test
  void keepsTagsAndABranchWhoseSourceTagIsGone() {
    TestTable table = LAKE.create(TableKind.PAIMON);
    open(table).createTag("audit", table.append(rows(0, 1)));
    open(table).createTag("source", overwrite(table, 1, 2));
    open(table).createBranch("work", "source");
    overwrite(table, 2, 3);
    open(table).fileIO().deleteQuietly(open(table).tagManager().tagPath("source"));

    MaintenanceReport report = table.run(ERASE);

    assertThat(read(table, new AsOf.Tag("audit"))).isEqualTo(rows(0, 1));
    assertThat(read(table, new AsOf.Tag("work"))).isEqualTo(rows(1, 2));
    assertThat(String.join(" ", report.notes()))
        .contains("tag 'audit' keeps", "branch 'work' keeps");
  }

  @Test
  void keepsWhatOnlyABranchsTagNames() throws Exception {
    TestTable table = LAKE.create(TableKind.PAIMON);
    open(table).createTag("source", table.append(rows(0, 1)));
    Location tagged = dataFiles(table).get(0);
    open(table).createBranch("work", "source");
    try (BatchTableCommit commit =
        open(table).switchToBranch("work").newBatchWriteBuilder().newCommit()) {
      commit.truncateTable();
    }
    overwrite(table, 1, 2);
    open(table).fileIO().deleteQuietly(open(table).tagManager().tagPath("source"));

    table.run(ERASE);

    assertThat(open(table).switchToBranch("work").snapshotManager().earliestSnapshotId())
        .isEqualTo(2);
    assertThat(tagged.toPath()).exists();
  }

  @Test
  void aConsumerHoldsBackTheExpiry() {
    TestTable table = LAKE.create(TableKind.PAIMON).fill(3, 1);
    open(table).consumerManager().resetConsumer("slow", new Consumer(2));

    MaintenanceReport report = table.run(ERASE);

    assertThat(open(table).snapshotManager().earliestSnapshotId()).isEqualTo(2);
    assertThat(report.notes()).anyMatch(note -> note.contains("consumer 'slow'"));
  }

  @Test
  void aRollbackAfterThePlanLeavesItsSnapshot() throws IOException {
    TestTable table = LAKE.create(TableKind.PAIMON).fill(3, 1);

    age(table, 2);
    runWith(table, ERASE, 4, () -> open(table).rollbackTo(1));

    assertThat(table.read()).isEqualTo(rows(0, 1));
  }

  @Test
  void keepsChangelogsThatOutliveTheirSnapshots() throws IOException {
    TableKind kind = TableKind.KEYED_PAIMON;
    TestTable table =
        LAKE.create(
                Lake.Store.DISK,
                kind,
                kind.define()
                    .option("changelog-producer", "input")
                    .option("changelog.time-retained", "20 d")
                    .option("snapshot.num-retained.min", "1")
                    .option("snapshot.num-retained.max", "1")
                    .option("changelog.num-retained.max", "100"))
            .fill(3, 1);
    assertThat(named(table, "changelog-\\d+")).hasSize(2);
    age(table, 10);

    table.run(Vacuum.DEFAULT);
    assertThat(named(table, "changelog-.*parquet")).hasSize(3);

    table.run(ERASE);
    assertThat(named(table, "changelog-.*")).hasSize(1);
    table.append(rows(3, 4));
    assertThat(table.read()).hasSize(4);
  }

  @Test
  void keepsIndexAndStatisticsFiles() throws Exception {
    TableKind kind = TableKind.KEYED_PAIMON;
    TestTable table =
        LAKE.create(
                Lake.Store.DISK,
                kind,
                kind.define().option("bucket", "-1").option("deletion-vectors.enabled", "true"))
            .fill(1, 40);
    table.sql("DELETE FROM $t WHERE id = 0");
    try (BatchTableCommit commit = open(table).newBatchWriteBuilder().newCommit()) {
      commit.updateStatistics(new Statistics(1, 0, 39L, 1L));
    }
    age(table, 10);

    table.run(Vacuum.DEFAULT);

    assertThat(named(table, "stat-.*")).hasSize(1);
    table.append(rows(39, 41));
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows(1, 41));
  }

  @Test
  void deletesNothingInAnExternalPath(@TempDir Path elsewhere) throws IOException {
    TableKind kind = TableKind.PAIMON;
    TestTable table =
        LAKE.create(
                Lake.Store.DISK,
                kind,
                kind.define()
                    .option("data-file.external-paths", "file://" + elsewhere)
                    .option("data-file.external-paths.strategy", "round-robin"))
            .fill(1, 1);
    Location replaced = dataFiles(table).get(0);
    overwrite(table, 1, 2);

    assertThat(table.run(ERASE).notes()).anyMatch(note -> note.contains("1 file outside"));

    assertThat(replaced.toPath()).exists();
    assertThat(table.read()).isEqualTo(rows(1, 2));
  }

  private static List<Location> named(TestTable table, String pattern) throws IOException {
    return table.everyFile().stream().filter(file -> file.lastSegment().matches(pattern)).toList();
  }

  private static FileStoreTable open(TestTable table) {
    return FileStoreTableFactory.create(
        PaimonFileIO.within(table.storage, table.folder),
        new org.apache.paimon.fs.Path(table.folder.toLiteral()));
  }
}
