package dev.tarn.acceptance.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Outcome;
import dev.tarn.acceptance.Relay;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server is killed in the middle of long work. */
@Timeout(600)
@Tag("slow")
class CrashIT {
  private static final int TABLES = 150;

  @TempDir Path folder;

  @Test
  void aBackupThatIsCutOffLeavesTheEarlierOneAndLosesNothing() throws IOException {
    Shell shell = new Shell(folder);
    Path backups = Files.createDirectory(folder.resolve("backups"));
    Path file = backups.resolve("all.backup");
    String line = "tarn backup backups/all.backup --server ";
    List<String> acknowledged;
    byte[] earlier;
    Outcome backup;
    try (Server server = shell.serve()) {
      shell.run(line + server.url()).succeeded();
      earlier = Files.readAllBytes(file);
      fillBeyondSocketBuffers(server);
      acknowledged = Catalogs.names(server);
      CompletableFuture<Outcome> running;
      // The relay holds back most of the backup, so that it cannot end before the server does.
      try (Relay relay = new Relay(URI.create(server.url()).getPort())) {
        relay.freezeAfterBytes(1 << 20);
        running =
            CompletableFuture.supplyAsync(() -> shell.run(line + "http://" + relay.address()));
        await(
            () ->
                running.isDone()
                    || entries(backups).stream()
                        .anyMatch(draft -> !draft.equals(file) && draft.toFile().length() > 0));
        assertThat(running).isNotDone();
        server.kill();
      }
      backup = running.join();
    }
    try (Server server = shell.serve()) {
      assertThat(Catalogs.names(server)).isEqualTo(acknowledged);
    }
    assertThat(entries(backups)).containsExactly(file);
    shell.run("tarn restore backups/all.backup --data restored").succeeded();
    assertThat(backup.status()).isNotZero();
    assertThat(file).hasBinaryContent(earlier);
  }

  @Test
  void aBackupThatDoesNotFitLeavesTheEarlierOne() throws IOException {
    Shell shell = new Shell(folder);
    try (Server server = shell.serve()) {
      shell.run("tarn backup all.backup").succeeded();
      byte[] earlier = Files.readAllBytes(folder.resolve("all.backup"));
      create(server, 10);
      shell
          .run("ulimit -f 128 && exec tarn backup all.backup --server " + server.url())
          .failed("File too large");
      assertThat(folder.resolve("all.backup")).hasBinaryContent(earlier);
      assertThat(folder).isDirectoryNotContaining("glob:**.partial");
    }
  }

  /** Nothing can hold a purge in its middle, so one that outruns the kill is given more to do. */
  @Test
  void aPurgeThatIsCutOffResumesAndSparesWhatIsLive() throws IOException {
    long left = 0;
    for (int files = 40; left == 0 && files <= 640; files *= 4) {
      left = killAPurgeAndResume(Files.createDirectory(folder.resolve("with-" + files)), files);
    }
    assertThat(left).as("tables that the killed purge had yet to delete").isPositive();
  }

  /** Returns how many tables were left for the next start. */
  private static long killAPurgeAndResume(Path home, int filesPerTable) throws IOException {
    Shell shell = new Shell(home);
    Path warehouse = shell.data().resolve("warehouse");
    List<Path> doomed;
    long left;
    try (Server server = shell.serve()) {
      assertThat(server.post("/paimon/v1/main/databases", "{\"name\":\"old\"}").status())
          .isEqualTo(200);
      IntStream.range(0, TABLES).forEach(i -> createTable(server, "t" + i));
      doomed = tableFolders(warehouse);
      assertThat(doomed).hasSize(TABLES);
      for (Path table : doomed) {
        for (int i = 0; i < filesPerTable; i++) {
          Files.createFile(table.resolve("data-" + i));
        }
      }
      shell.run("printf 'id\\nkept\\n' | tarn table create main.default.t --from -").succeeded();
      shell.run("tarn schema delete main.old --force").succeeded();
      CompletableFuture<Outcome> purge =
          CompletableFuture.supplyAsync(
              () -> shell.run("tarn purge main.old --server " + server.url()));
      await(() -> purge.isDone() || !doomed.stream().allMatch(Files::exists));
      server.kill();
      purge.join();
      left = doomed.stream().filter(Files::exists).count();
      assertThat(left).isLessThan(TABLES);
    }
    try (Server server = shell.serve()) {
      assertThat(server.get("/api/tarn/v1/dropped").body()).doesNotContain("old");
      await(() -> doomed.stream().noneMatch(Files::exists));
      assertThat(shell.run("tarn table read main.default.t --output csv").lines())
          .containsExactly("id", "kept");
    }
    return left;
  }

  private static void fillBeyondSocketBuffers(Server server) {
    create(server, 250);
  }

  /** Creates catalogs that take some 50 kB of a backup each. */
  private static void create(Server server, int catalogs) {
    Random random = new Random(1);
    byte[] noise = new byte[36_000];
    for (int i = 0; i < catalogs; i++) {
      random.nextBytes(noise);
      assertThat(
              Catalogs.create(server, "c" + i, Base64.getEncoder().encodeToString(noise)).status())
          .isEqualTo(200);
    }
  }

  private static void createTable(Server server, String name) {
    String table =
        """
        {"identifier": {"database": "old", "object": "%s"},
         "schema": {"fields": [{"id": 0, "name": "id", "type": "INT"}],
                    "partitionKeys": [], "primaryKeys": [], "options": {}}}
        """
            .formatted(name);
    assertThat(server.post("/paimon/v1/main/databases/old/tables", table).status()).isEqualTo(200);
  }

  private static List<Path> tableFolders(Path warehouse) throws IOException {
    try (Stream<Path> paths = Files.walk(warehouse)) {
      return paths.filter(path -> Files.exists(path.resolve("schema/schema-0"))).toList();
    }
  }

  private static List<Path> entries(Path parent) {
    try (Stream<Path> paths = Files.list(parent)) {
      return paths.toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.currentThread().isInterrupted()).as("gave up waiting").isFalse();
      LockSupport.parkNanos(1_000_000);
    }
  }
}
