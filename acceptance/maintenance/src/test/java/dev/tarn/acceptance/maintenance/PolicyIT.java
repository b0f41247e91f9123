package dev.tarn.acceptance.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Patience;
import dev.tarn.acceptance.maintenance.Lake.Store;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobState;
import dev.tarn.api.maintenance.TableHealth;
import dev.tarn.api.policy.MaintenancePolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What a policy does to tables that nobody touches. */
class PolicyIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  private static final List<TableKind> KINDS =
      List.of(TableKind.DELTA, TableKind.ICEBERG, TableKind.PAIMON);

  @Test
  void tablesInS3AreOptimizedAndAnalyzed() throws IOException {
    List<TestTable> tables =
        KINDS.stream().map(kind -> LAKE.create(Store.S3, kind, kind.define()).fill(12, 1)).toList();
    tables.forEach(table -> enable(table, MaintenancePolicy.ALL));

    for (TestTable table : tables) {
      assertThat(finished(table, 2)).containsExactly("analyze", "optimize");
      assertThat(table.files()).hasSize(1);
      assertThat(table.read()).containsExactlyInAnyOrderElementsOf(TestTable.rows(0, 12));
      assertThat(LAKE.tarn().maintenance().statistics(table.info()).orElseThrow().rows())
          .isEqualTo(12);
    }
  }

  @Test
  void aVacuumAndTheAdviceOfHealthGoByThePolicysAge() throws IOException {
    for (TableKind kind : List.of(TableKind.DELTA, TableKind.PAIMON)) {
      TestTable table = LAKE.create(kind).fill(1, 1);
      Vacuuming.age(table, 25);
      Path orphan = Vacuuming.plant(table, kind == TableKind.DELTA ? "a.parquet" : "bucket-0/a");
      assertThat(advice(table)).singleElement().asString().endsWith(table.name.last());

      enable(table, new MaintenancePolicy(false, true, false, Duration.ofDays(35)));
      assertThat(advice(table)).isEmpty();
      assertThat(orphan).exists();

      enable(table, new MaintenancePolicy(false, true, false, Duration.ofDays(20)));
      assertThat(finished(table, 1)).containsExactly("vacuum");
      assertThat(orphan).doesNotExist();
      assertThat(table.read()).isEqualTo(TestTable.rows(0, 1));
    }
  }

  @Test
  void aCommandThatCannotSeeTheFolderAsksTheServer(@TempDir Path aside) throws IOException {
    TestTable table = LAKE.create(TableKind.PAIMON);
    Path moved = Files.move(table.folder.toPath(), aside.resolve("table"));
    String said = LAKE.shell().run("tarn table optimize " + table.name.display()).err();
    Files.move(moved, table.folder.toPath());

    assertThat(said).contains("The server runs it as job");
  }

  private static List<String> advice(TestTable table) {
    return LAKE.tarn().maintenance().health(table.info()).advice().stream()
        .map(TableHealth.Advice::command)
        .toList();
  }

  private static void enable(TestTable table, MaintenancePolicy policy) {
    LAKE.tarn().policies().setMaintenance(new ObjectRef(ObjectKind.TABLE, table.name), policy);
  }

  /** Waits for so many jobs, takes the policy away, and gives their tasks, the newest first. */
  private static List<String> finished(TestTable table, int count) {
    Patience.await(
        Duration.ofMillis(100),
        () -> jobs(table).filter(job -> job.status().state().hasEnded()).count() >= count);
    enable(table, null);
    assertThat(jobs(table)).allMatch(job -> job.status().state() == JobState.SUCCEEDED);
    return jobs(table).map(job -> job.task().verb()).toList();
  }

  private static Stream<JobInfo> jobs(TestTable table) {
    return Page.<JobInfo>all(page -> LAKE.tarn().jobs().list(table.name, page)).stream();
  }
}
