package dev.tarn.acceptance.paimon;

import static dev.tarn.acceptance.paimon.Clients.read;
import static dev.tarn.acceptance.paimon.Clients.row;
import static dev.tarn.acceptance.paimon.Clients.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stock writers that race each other, and a server that dies under them. */
class CommitsIT {
  private static final Schema NUMBERS =
      Schema.newBuilder()
          .column("n", DataTypes.INT())
          .option("commit.max-retries", "1000")
          .option("commit.max-retry-wait", "50 ms")
          .build();
  private static final Identifier TABLE = Identifier.create("default", "numbers");

  @TempDir Path folder;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  @Test
  void fourWritersLoseNoRow() throws Exception {
    int commits = 10;
    try (Server server = new Shell(folder).serve();
        Catalog catalog = Clients.catalog(server)) {
      catalog.createTable(TABLE, NUMBERS, false);
      List<Callable<Void>> writers =
          IntStream.range(0, 4)
              .<Callable<Void>>mapToObj(
                  writer ->
                      () -> {
                        try (Catalog own = Clients.catalog(server)) {
                          for (int i = 0; i < commits; i++) {
                            write(own.getTable(TABLE), row(writer * commits + i));
                          }
                        }
                        return null;
                      })
              .toList();
      for (Future<Void> writer : threads.invokeAll(writers)) {
        writer.get();
      }

      assertThat(read(catalog.getTable(TABLE)))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, 4 * commits).mapToObj(Integer::toString).toList());
    }
  }

  @Test
  void afterAKillTheCatalogAgreesWithTheFilesAndHasAllThatItAcknowledged() throws Exception {
    Shell shell = new Shell(folder);
    Set<String> rows = ConcurrentHashMap.newKeySet();
    AtomicInteger numbers = new AtomicInteger();
    AtomicInteger altered = new AtomicInteger();
    int kills = 3;
    for (int round = 0; round <= kills; round++) {
      try (Server server = shell.serve();
          Catalog catalog = Clients.catalog(server)) {
        catalog.createTable(
            TABLE,
            Schema.newBuilder()
                .column("n", DataTypes.INT())
                .option("step", "0")
                .option("commit.max-retries", "0")
                .build(),
            true);
        FileStoreTable served = (FileStoreTable) catalog.getTable(TABLE);
        FileStoreTable files =
            FileStoreTableFactory.create(LocalFileIO.create(), served.location());
        assertThat(served.schema().id()).isEqualTo(files.schema().id());
        assertThat(served.options().get("step"))
            .isEqualTo(files.options().get("step"))
            .asInt()
            .isBetween(altered.get(), altered.get() + 1);
        assertThat(served.latestSnapshot()).isEqualTo(files.latestSnapshot());
        assertThat(read(served))
            .containsAll(rows)
            .doesNotHaveDuplicates()
            .containsExactlyInAnyOrderElementsOf(read(files));

        if (round == kills) {
          break;
        }
        CountDownLatch commits = new CountDownLatch(3 + round);
        CountDownLatch alters = new CountDownLatch(3);
        // These end with the server. The clients' retries go on for a while, to a closed port.
        Future<?> writer =
            threads.submit(
                () -> {
                  while (true) {
                    int number = numbers.incrementAndGet();
                    write(served, row(number));
                    rows.add(Integer.toString(number));
                    commits.countDown();
                  }
                });
        Future<?> alterer =
            threads.submit(
                () -> {
                  while (true) {
                    catalog.alterTable(
                        TABLE,
                        SchemaChange.setOption("step", Integer.toString(altered.get() + 1)),
                        false);
                    altered.incrementAndGet();
                    alters.countDown();
                  }
                });
        assertThat(commits.await(2, TimeUnit.MINUTES) && alters.await(2, TimeUnit.MINUTES))
            .isTrue();
        server.kill();
        writer.cancel(true);
        alterer.cancel(true);
      }
    }
  }
}
