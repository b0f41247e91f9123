package dev.tarn.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.acceptance.Server;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The seed fixes what each client tries and which faults come. It cannot fix how they interleave.
 */
class FaultsIT {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int CLIENTS = 4;

  @TempDir Path folder;

  private final Queue<String> violations = new ConcurrentLinkedQueue<>();
  private final Queue<Life> lives = new ConcurrentLinkedQueue<>();
  private final Map<String, Door> winners = new ConcurrentHashMap<>();
  private final AtomicInteger acknowledged = new AtomicInteger();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile boolean stopping;

  @AfterEach
  void stopThreads() {
    stopping = true;
    threads.shutdown();
  }

  @Test
  void nothingIsLostStaleDoubledOrHalfDoneWhileNodesDieAndTheDatabaseRestarts() throws Exception {
    try (Cluster cluster = new Cluster(folder)) {
      List<CompletableFuture<Void>> clients = startClients(cluster);
      Random random = new Random(SEED);
      for (int fault = 0; fault < 6; fault++) {
        awaitProgress(40 + random.nextInt(40));
        if (fault % 3 == 1) {
          restartDatabase(cluster);
        } else {
          int node = random.nextInt(Cluster.NODES);
          cluster.node(node).kill();
          awaitProgress(5);
          cluster.start(node);
        }
      }
      awaitProgress(40);
      finish(cluster, clients);

      assertThat(violations).isEmpty();
      assertThat(winners).isNotEmpty();
    }
  }

  /** With each commit's list of what it touched wiped, no node forgets what another has changed. */
  @Test
  void theSameChecksFailWithoutCacheValidation() throws Exception {
    try (Cluster cluster = new Cluster(folder)) {
      cluster.run(
          """
          CREATE FUNCTION wipe() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.touched := ''[]''; RETURN NEW; END';
          CREATE TRIGGER wipe BEFORE INSERT ON commits FOR EACH ROW EXECUTE FUNCTION wipe()
          """);
      List<CompletableFuture<Void>> clients = startClients(cluster);
      awaitProgress(40);
      finish(cluster, clients);

      assertThat(violations).anyMatch(violation -> violation.startsWith("stale"));
    }
  }

  private List<CompletableFuture<Void>> startClients(Cluster cluster) {
    Stream<CompletableFuture<Void>> owners =
        IntStream.range(0, CLIENTS)
            .mapToObj(
                client ->
                    repeatedly(
                        round -> {
                          Life life =
                              new Life(
                                  cluster,
                                  new Random(Objects.hash(SEED, client, round)),
                                  "t" + client + "_" + round,
                                  violations::add);
                          lives.add(life);
                          life.live(acknowledged::incrementAndGet);
                        }));
    return Stream.concat(
            owners, Stream.of(repeatedly(round -> race(cluster, "contested_" + round))))
        .toList();
  }

  /** Creates one name through all protocols at once. */
  private void race(Cluster cluster, String name) {
    List<Door> doors = List.of(Door.values());
    doors.stream()
        .map(
            door ->
                CompletableFuture.runAsync(
                        () -> {
                          if (door.create(name, folder.resolve("external"))
                                      .send(cluster.node(doors.indexOf(door) % Cluster.NODES))
                                      .status()
                                  == 200
                              && winners.putIfAbsent(name, door) != null) {
                            violations.add("two creates of " + name + " were acknowledged");
                          }
                        },
                        threads)
                    .exceptionally(noAnswer -> null))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private void restartDatabase(Cluster cluster) throws Exception {
    Server node = cluster.node(0);
    cluster.stopDatabase();
    HttpResponse<String> away =
        HttpClient.newHttpClient()
            .send(
                HttpRequest.newBuilder(URI.create(node.url() + Door.list().path())).build(),
                HttpResponse.BodyHandlers.ofString());

    assertThat(away.statusCode()).isEqualTo(503);
    assertThat(away.headers().firstValue("Retry-After")).isPresent();
    assertThat(node.get("/api/health/ready").status()).isEqualTo(503);
    assertThat(node.get("/api/health/live").status()).isEqualTo(200);
    cluster.startDatabase();
  }

  private void finish(Cluster cluster, List<CompletableFuture<Void>> clients) throws Exception {
    stopping = true;
    clients.forEach(CompletableFuture::join);
    cluster.settle();
    lives.forEach(life -> life.check(true));
    winners.forEach(
        (name, door) -> {
          if (door.load(name).send(cluster.node(0)).status() != 200) {
            violations.add("lost: " + name);
          }
        });
    assertThat(
            new ObjectMapper()
                .readTree(Door.list().send(cluster.node(1)).body())
                .findValuesAsText("name"))
        .doesNotHaveDuplicates();
  }

  private void awaitProgress(int changes) {
    int target = acknowledged.get() + changes;
    Cluster.await(() -> acknowledged.get() >= target);
  }

  /** The pause leaves a node that is starting some of the machine. */
  private CompletableFuture<Void> repeatedly(IntConsumer round) {
    return CompletableFuture.runAsync(
        () -> {
          for (int i = 0; !stopping; i++) {
            round.accept(i);
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
          }
        },
        threads);
  }
}
