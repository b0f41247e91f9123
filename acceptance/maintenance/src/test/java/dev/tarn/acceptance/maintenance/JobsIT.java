package dev.tarn.acceptance.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.Patience;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.access.Tokens;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobState;
import dev.tarn.api.job.JobStatus;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.policy.MaintenancePolicy;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs on a server of their own, which is killed now and then. */
class JobsIT {
  private static final Name SCHEMA = Name.of("default", "main", "default");

  @TempDir static Path folder;
  private static Shell shell;
  private static Server server;
  private static String token;
  private static Tarn tarn;

  @BeforeAll
  static void start() {
    shell =
        new Shell(folder)
            .export("TARN_AUTH", "true")
            .export("TARN_JOB_QUIET", "1s")
            .export("TARN_JOB_BACKOFF", "1s");
    server = shell.serve();
    token = server.signInAsAdministrator();
    tarn = Tarn.connect(server.url(), token);
    shell.export("TARN_TOKEN", token);
  }

  @AfterAll
  static void stop() {
    System.err.print(server.stop().err());
  }

  @Test
  void aThousandSmallAppendsEndAsAHandfulOfFiles() throws IOException {
    TestTable table = create(tarn, "stream", TableKind.DELTA);
    assertThat(
            shell
                .run("tarn maintenance enable main.default.stream --older_than 2d")
                .succeeded()
                .out())
        .contains("enabled", "older than 2d");

    StoredTable stored = table.stored();
    TestTable.rows(0, 1000).forEach(row -> stored.append(List.of(row).iterator()));

    await(() -> tarn.statistics().size(table.name).orElseThrow().files().files() < 10);
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(TestTable.rows(0, 1000));
    assertThat(jobs(table)).extracting(JobInfo::origin).containsOnly(JobInfo.Origin.POLICY);
    shell.run("tarn maintenance disable main.default.stream").succeeded();
  }

  @Test
  void aJobOutlivesItsWorkerAndItsServer() throws IOException {
    TestTable table = create(tarn, "kills", TableKind.ICEBERG).fill(6, 2);
    ProcessHandle worker = frozenWorker(table);
    Name job = tarn.jobs().submit(table.name, Optimize.DEFAULT).name();
    await(() -> status(job).state() == JobState.RUNNING);
    worker.destroyForcibly();
    assertThat(ended(job).state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(table.files()).hasSize(1);

    table.append(TestTable.rows(12, 14));
    worker = frozenWorker(table);
    Name next = tarn.jobs().submit(table.name, Optimize.DEFAULT).name();
    await(() -> status(next).state() == JobState.RUNNING);
    server.kill();
    worker.destroyForcibly();
    server = shell.serve();
    tarn = Tarn.connect(server.url(), token);

    assertThat(ended(next))
        .extracting(JobStatus::state, JobStatus::attempts)
        .containsExactly(JobState.SUCCEEDED, 2);
    TestTable again = new TestTable(table.kind, server, tarn, table.name);
    assertThat(again.files()).hasSize(1);
    assertThat(again.read()).containsExactlyInAnyOrderElementsOf(TestTable.rows(0, 14));
  }

  @Test
  void aJobIsCancelledEvenIfItsWorkerHangs() throws IOException {
    TestTable table = create(tarn, "hung", TableKind.PAIMON).fill(3, 2);
    frozenWorker(table);
    Name job = tarn.jobs().submit(table.name, Optimize.DEFAULT).name();
    await(() -> status(job).state() == JobState.RUNNING);

    assertThat(shell.run("tarn job cancel " + job.last()).succeeded().out()).contains("cancelling");

    assertThat(ended(job).state()).isEqualTo(JobState.CANCELLED);
    assertThat(table.files()).hasSize(3);
    shell
        .run(
            "tarn table optimize main.default.hung --remote && tarn table vacuum main.default.hung")
        .succeeded();
    assertThat(table.files()).hasSize(1);
    assertThat(shell.run("tarn table optimize main.default --where nope=1 --dry_run").err())
        .contains("Failed on main.default.hung.", "mean 'note'?\n");
    assertThat(shell.run("tarn job list main.default.hung --output csv").lines().subList(1, 3))
        .satisfiesExactly(
            line -> assertThat(line).contains("vacuum,main.default.hung,succeeded,admin,by_hand"),
            line ->
                assertThat(line).contains("optimize,main.default.hung,succeeded,admin,submitted"));
  }

  @Test
  void aJobThatFailsWaitsAndSucceedsOnceTheCauseHasGone() throws IOException {
    TestTable table = create(tarn, "flaky", TableKind.DELTA).fill(3, 2);
    Path file = table.files().get(0).location().toPath();
    Path aside = Files.move(file, folder.resolve("aside"));
    Name job = tarn.jobs().submit(table.name, Optimize.DEFAULT).name();
    await(() -> status(job).failure() != null);

    Files.move(aside, file);

    JobStatus status = ended(job);
    assertThat(status.state()).as(status.failure()).isEqualTo(JobState.SUCCEEDED);
    assertThat(status.attempts()).isGreaterThan(1);

    ended(tarn.jobs().submit(table.name, new Optimize("nope = 1", List.of(), false)).name());
    assertThat(shell.run("tarn job list main.default.flaky").out()).contains("mean 'note'?\n");
  }

  @Test
  void workStopsWhenWhoeverEnabledItLosesTheRights() throws IOException {
    Tarn hers = user("ana", Privilege.CREATE_TABLE);
    TestTable table = create(hers, "hers", TableKind.ICEBERG).fill(12, 1);
    ObjectRef object = new ObjectRef(ObjectKind.TABLE, table.name);

    hers.policies().setMaintenance(object, new MaintenancePolicy(true, false, false, null));
    await(() -> !jobs(table).isEmpty());
    JobInfo first = jobs(table).get(0);
    assertThat(first.user()).isEqualTo("ana");
    assertThat(ended(first.name()).state()).as("%s", jobs(table)).isEqualTo(JobState.SUCCEEDED);

    tarn.access()
        .setOwner(
            object, tarn.users().create(Name.of("default", "bo"), PrincipalDefinition.EMPTY).ref());
    TestTable his = new TestTable(table.kind, server, tarn, table.name).fill(2, 1);

    await(() -> jobs(table).get(0).status().state() == JobState.FAILED);
    assertThat(jobs(table).get(0).status().failure()).contains("'ana' lacks");
    assertThat(tarn.policies().maintenance(object).problem()).contains("'ana' lacks");
    assertThat(his.files()).hasSize(3);
    tarn.policies().setMaintenance(object, null);
  }

  @Test
  void aConfinedWorkerVacuumsForAWriterAndNotForAReader() throws IOException {
    Tarn writer = user("cy", Privilege.CREATE_TABLE);
    Tarn reader = user("di", Privilege.SELECT_TABLE);
    for (TableKind kind : List.of(TableKind.DELTA, TableKind.ICEBERG, TableKind.PAIMON)) {
      TestTable table = create(writer, "vacuumed_" + kind.format, kind).fill(1, 1);
      List<Location> replaced = Vacuuming.dataFiles(table);
      Vacuuming.overwrite(table, 1, 2);

      assertThat(
              reader
                  .maintenance()
                  .run(table.info(), new Vacuum(Duration.ZERO, true, true))
                  .outcome())
          .isEqualTo(MaintenanceReport.Outcome.PLANNED);
      assertThatThrownBy(() -> reader.maintenance().run(table.info(), Vacuuming.ERASE))
          .isInstanceOf(ForbiddenException.class);
      JobStatus job = ended(writer.jobs().submit(table.name, Vacuuming.ERASE).name());

      assertThat(job.state()).as(job.failure()).isEqualTo(JobState.SUCCEEDED);
      assertThat(table.everyFile()).doesNotContainAnyElementsOf(replaced);
      assertThat(table.read()).isEqualTo(TestTable.rows(1, 2));
    }
  }

  /** A new user, who may use the catalog and has one privilege more. */
  private static Tarn user(String name, Privilege more) {
    ObjectRef user = tarn.users().create(Name.of("default", name), PrincipalDefinition.EMPTY).ref();
    ObjectRef main = new ObjectRef(ObjectKind.CATALOG, SCHEMA.prefix(2));
    tarn.access()
        .change(
            List.of(),
            Stream.of(Privilege.USE_CATALOG, Privilege.USE_SCHEMA, more)
                .map(privilege -> Grant.allow(main, user, privilege))
                .toList());
    return Tarn.connect(
        server.url(),
        tarn.tokens()
            .create(new Tokens.Request(name, false, null, Instant.now().plusSeconds(3600)))
            .secret());
  }

  /** The one worker, stopped while it is idle, so that the next job cannot end by itself. */
  private static ProcessHandle frozenWorker(TestTable table) {
    assertThat(ended(tarn.jobs().submit(table.name, new Vacuum(null, false, true)).name()).state())
        .isEqualTo(JobState.SUCCEEDED);
    ProcessHandle worker =
        ProcessHandle.current()
            .descendants()
            .filter(
                process ->
                    process
                        .info()
                        .commandLine()
                        .orElse("")
                        .matches(".*" + Pattern.quote(folder.toString()) + ".*JobWorker"))
            .findFirst()
            .orElseThrow();
    shell.run("kill -STOP " + worker.pid()).succeeded();
    return worker;
  }

  private static TestTable create(Tarn by, String name, TableKind kind) {
    by.tables().create(SCHEMA.child(name), kind.define().build());
    return new TestTable(kind, server, by, SCHEMA.child(name));
  }

  private static List<JobInfo> jobs(TestTable table) {
    return Page.all(page -> tarn.jobs().list(table.name, page));
  }

  private static JobStatus status(Name job) {
    return tarn.jobs().load(job).status();
  }

  private static JobStatus ended(Name job) {
    return tarn.jobs().await(job, Patience.LIMIT).status();
  }

  private static void await(BooleanSupplier condition) {
    assertThat(Patience.await(Duration.ofMillis(200), condition))
        .as(() -> shell.run("tarn job list").out())
        .isTrue();
  }
}
