package dev.tarn.acceptance.sql;

import static dev.tarn.acceptance.sql.Lake.await;
import static dev.tarn.acceptance.sql.Lake.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.Shell;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/** The lives and the limits of workers. */
@EnabledOnOs(OS.LINUX)
class WorkersIT {
  private static final String ENDLESS_ROWS = "FROM range(1000000000000)";
  private static final String ENDLESS_WAIT = "SELECT sleep_ms(10000000)";
  private static final String ELSEWHERE = "belongs with Spark, Flink or Trino";

  @TempDir Path folder;

  @Test
  void aWorkerStartsWhenNeededKnowsNoSecretsAndEndsWhenIdle() throws IOException {
    Shell shell =
        new Shell(folder)
            .export("AWS_SECRET_ACCESS_KEY", "hush")
            .export("JAVA_TOOL_OPTIONS", "-Dpassword=hush -Djavax.net.ssl.trustStorePassword=hush");
    try (Lake lake = new Lake(shell, "--set sql-idle=5s")) {
      lake.table("t", "delta");
      assertThat(lake.workers()).isEmpty();
      assertThat(workersFolder(lake)).doesNotExist();

      for (int i = 0; i < 3; i++) {
        assertThat(rows(lake.admin, "FROM t")).hasSize(2);
      }

      ProcessHandle worker = lake.workers().get(0);
      assertThat(inProc(worker, "maps")).contains("duckdb_java");
      assertThat(inProc(lake.process(), "maps")).doesNotContain("duckdb_java");
      assertThat(inProc(worker, "environ") + inProc(worker, "cmdline"))
          .doesNotContain("hush", "TARN_");
      await(() -> !worker.isAlive() && workersFolder(lake).toFile().list().length == 0);
      assertThat(lake.metric("tasks_ended_total{outcome=\"done\"}")).isEqualTo(3);
      assertServes(lake);
    }
  }

  @Test
  void aWorkerEndsWithAServerThatIsKilled() {
    try (Lake lake = new Lake(folder, "");
        RowReader rows = lake.admin.sql(ENDLESS_ROWS)) {
      ProcessHandle worker = lake.workers().get(0);

      lake.process().destroyForcibly();

      await(() -> hasEnded(worker));
      assertThat(workersFolder(lake)).isEmptyDirectory();
      assertThatThrownBy(() -> rows.forEachRemaining(row -> {}))
          .isInstanceOf(UnavailableException.class);
    }
  }

  @Test
  void aServerThatStopsTakesItsWorkersAlong() {
    try (Lake lake = new Lake(folder, "")) {
      assertServes(lake);
      ProcessHandle worker = lake.workers().get(0);

      lake.process().destroy();

      await(() -> !worker.isAlive() && workersFolder(lake).toFile().list().length == 0);
    }
  }

  @Test
  void aCrashFailsOneStatementAndTheWorkerIsReplaced() {
    try (Lake lake = new Lake(folder, "")) {
      try (RowReader rows = lake.admin.sql(ENDLESS_ROWS)) {
        lake.workers().get(0).destroyForcibly();

        assertThatThrownBy(() -> rows.forEachRemaining(row -> {}))
            .isInstanceOf(UnavailableException.class)
            .hasMessageContaining("ended unexpectedly");
      }

      CompletableFuture<List<Row>> change =
          CompletableFuture.supplyAsync(
              () -> rows(lake.admin, "CREATE TABLE t AS " + ENDLESS_WAIT));
      await(() -> lake.metric("workers_busy") == 1);
      lake.workers().get(0).destroyForcibly();
      assertThatThrownBy(change::join).hasCauseInstanceOf(OutcomeUnknownException.class);

      assertServes(lake);
      await(() -> lake.metric("workers_idle") == 1);
      lake.workers().get(0).destroyForcibly();
      await(() -> lake.workers().isEmpty());
      assertServes(lake);
      assertThat(lake.metric("tasks_ended_total{outcome=\"crash\"}")).isEqualTo(2);
    }
  }

  @Test
  void statementsTakeTurnsAndStopWhenTheirCallersLeave() throws IOException {
    try (Lake lake = new Lake(folder, "--set sql-workers=1 --set sql-wait=2s")) {
      try (RowReader unread = lake.admin.sql(ENDLESS_ROWS)) {
        assertThat(unread.next()).isEqualTo(Row.of(0L));
        assertThatThrownBy(() -> rows(lake.admin, "SELECT 1"))
            .isInstanceOf(UnavailableException.class)
            .hasMessageContainingAll("sql-workers=1", "sql-wait=2s", ELSEWHERE);
      }
      await(() -> lake.metric("workers_busy") == 0);

      // This one has sent no row, so only the connection's end can tell.
      try (Socket socket =
          send(lake, "SELECT count(*) FROM range(1000000000000) WHERE hash(range) = 1")) {
        await(() -> socket.isConnected() && lake.metric("workers_busy") == 1);
      }
      await(() -> lake.metric("tasks_ended_total{outcome=\"unwanted\"}") == 2);

      assertServes(lake);
    }
  }

  @Test
  void aUserWhoFillsTheQueueKeepsNoOtherWaitingForAllOfIt() {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Lake lake = new Lake(folder, "--set sql-workers=1 --set sql-wait=10m")) {
      Tarn ana = lake.addUser("ana");
      Function<Tarn, CompletableFuture<RowReader>> begin =
          caller -> CompletableFuture.supplyAsync(() -> caller.sql(ENDLESS_ROWS), threads);
      RowReader running = lake.admin.sql(ENDLESS_ROWS);
      List<CompletableFuture<RowReader>> crowd =
          Stream.generate(() -> begin.apply(lake.admin)).limit(32).toList();
      await(() -> lake.metric("tasks_waiting") == 32);
      assertThatThrownBy(() -> lake.admin.sql("SELECT 1")).hasMessageContaining("sql-workers=1");

      CompletableFuture<RowReader> late = begin.apply(ana);
      await(() -> crowd.stream().anyMatch(CompletableFuture::isCompletedExceptionally));
      running.close();

      await(late::isDone);
      assertThat(late.join().next()).isEqualTo(Row.of(0L));
      assertThat(crowd).filteredOn(CompletableFuture::isDone).hasSize(1);
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void aStatementThatTakesTooLongIsStoppedEvenIfItsWorkerHangs() {
    try (Lake lake = new Lake(folder, "--set sql-timeout=8s")) {
      try (RowReader rows = lake.admin.sql(ENDLESS_ROWS)) {
        lake.shell.run("kill -STOP " + lake.workers().get(0).pid()).succeeded();
        CompletableFuture<List<Row>> slow =
            CompletableFuture.supplyAsync(() -> rows(lake.admin, ENDLESS_WAIT));

        assertThatThrownBy(() -> rows.forEachRemaining(row -> {}))
            .isInstanceOf(UnsupportedException.class)
            .hasMessageContainingAll("more time", "sql-timeout=8s", ELSEWHERE);
        assertThatThrownBy(slow::join).hasMessageContaining("sql-timeout=8s");
      }
    }
  }

  @Test
  void memoryAndTemporarySpaceAreLimited() {
    try (Lake lake = new Lake(folder, "--set sql-memory=512MB --set sql-spill=64MB")) {
      // DuckDB counts the first, only the process's size shows the second, and the third is Java's.
      for (String greedy :
          List.of(
              "SELECT len(list(range)) FROM range(200000000)",
              "SELECT md5(repeat(range::VARCHAR, 1500000000)) FROM range(1)",
              "SELECT repeat(range::VARCHAR, 100000000) FROM range(1)")) {
        assertThatThrownBy(() -> rows(lake.admin, greedy))
            .as(greedy)
            .isInstanceOf(UnsupportedException.class)
            .hasMessageContainingAll("more memory", "sql-memory=512MB", ELSEWHERE);
      }
      // DuckDB counts the first, and only the folder's size shows the second.
      for (String wide :
          List.of(
              "SELECT hash(range) FROM range(200000000) ORDER BY 1",
              "CREATE TABLE t AS SELECT random() AS n FROM range(2000000000)")) {
        assertThatThrownBy(() -> rows(lake.admin, wide))
            .as(wide)
            .hasMessageContainingAll("more temporary space", "sql-spill=64MB", ELSEWHERE);
      }
      assertThat(rows(lake.admin, "SHOW TABLES")).isEmpty();
      assertServes(lake);
    }
  }

  @Test
  void tablesOnAnotherFileSystemAreNotCopied(@TempDir(factory = InMemory.class) Path warehouse)
      throws IOException {
    try (Lake lake = new Lake(folder, "--set warehouse=" + warehouse)) {
      Tarn ana = lake.addUser("ana", Privilege.CREATE_TABLE, Privilege.SELECT_VIEW);
      lake.table("a", "delta");
      lake.table("b", "iceberg");
      rows(lake.admin, "CREATE VIEW v AS SELECT id, b.word FROM a JOIN b USING (id)");
      rows(ana, "CREATE TABLE c AS FROM v");
      rows(ana, "INSERT INTO c SELECT id + 2, word FROM v");
      rows(ana, "DELETE FROM c WHERE id IN (SELECT id * 2 FROM v)");
      assertThat(rows(ana, "SELECT id FROM c ORDER BY id")).containsExactly(Row.of(1), Row.of(3));

      try (RowReader endless =
              lake.admin.sql("SELECT a.word, b.word FROM a, b, range(1000000000000)");
          Stream<Path> files = Files.walk(workersFolder(lake))) {
        assertThat(endless.hasNext()).isTrue();
        assertThat(
                files.filter(Files::isRegularFile).filter(file -> !file.toString().endsWith(".so")))
            .hasSize(2)
            .allMatch(Files::isSymbolicLink);
      }
    }
  }

  static final class InMemory implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
        throws IOException {
      return Files.createTempDirectory(Path.of("/dev/shm"), "tarn");
    }
  }

  private static void assertServes(Lake lake) {
    assertThat(rows(lake.admin, "SELECT 1")).containsExactly(Row.of(1));
  }

  private static Socket send(Lake lake, String statement) throws IOException {
    Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(lake.server.url()).getPort());
    String request =
        "POST /api/tarn/v1/sql HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %s\r\n\r\n%s"
            .formatted(lake.server.signInAsAdministrator(), statement.length(), statement);
    socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
    return socket;
  }

  private static Path workersFolder(Lake lake) {
    return lake.shell.data().resolve("workers");
  }

  /** An orphan stays in the list of processes until the machine's first one gets round to it. */
  private static boolean hasEnded(ProcessHandle process) {
    try {
      return inProc(process, "status").contains("zombie");
    } catch (IOException e) {
      return true;
    }
  }

  private static String inProc(ProcessHandle process, String file) throws IOException {
    return Files.readString(Path.of("/proc/" + process.pid(), file));
  }
}
