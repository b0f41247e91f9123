package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static dev.tarn.acceptance.maintenance.Vacuuming.ERASE;
import static dev.tarn.acceptance.maintenance.Vacuuming.age;
import static dev.tarn.acceptance.maintenance.Vacuuming.dataFiles;
import static dev.tarn.acceptance.maintenance.Vacuuming.overwrite;
import static dev.tarn.acceptance.maintenance.Vacuuming.read;
import static dev.tarn.acceptance.maintenance.Vacuuming.runWith;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.AsOf;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.paimon.PaimonFileIO;
import dev.tarn.formats.paimon.PaimonFormat;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.TableCall;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CREATE_TAG | {\"tagName\": \"late\", \"snapshotId\": 1}",
        "ROLLBACK | {\"instant\": {\"type\": \"snapshot\", \"snapshotId\": 1}}"
      })
  void aTagOrARollbackFailsIfAVacuumGetsThereFirst(TableCall.Action action, String body) {
    TestTable table = LAKE.create(TableKind.PAIMON);
    table.append(rows(0, 1));
    overwrite(table, 1, 2);
    InvocationHandler vacuumsBeforeTheTag =
        (proxy, method, arguments) -> {
          if (method.getName().equals("write") && arguments[0].toString().contains("/tag/tag-")) {
            table.run(ERASE);
          }
          try {
            return method.invoke(LocalStorage.INSTANCE, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    PaimonFormat format =
        new PaimonFormat(
            (Storage)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Storage.class},
                    vacuumsBeforeTheTag));
    TableCall call =
        new TableCall(
            action, table.name, null, Fields.of(Json.parse(body.getBytes(UTF_8), ""), ""));
    Draft draft = format.commit(TableState.declared(table.info().definition()), call.text());

    assertThatThrownBy(draft::write).hasMessageContaining("napshot");

    assertThat(open(table).tagManager().allTagNames()).isEmpty();
    assertThat(table.read()).isEqualTo(rows(1, 2));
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
