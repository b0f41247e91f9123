package dev.tarn.acceptance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.acceptance.Daemon;
import dev.tarn.acceptance.Patience;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.SharedServer;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Tarn, Spark, delta-rs and PyIceberg change tables while jobs optimize and vacuum them, and while
 * the server and its workers are killed. {@code -Dtarn.seed} and {@code -Dtarn.rounds} vary it.
 */
class SoakIT {
  private static final long SEED = Long.getLong("tarn.seed", 1);
  private static final int ROUNDS = Integer.getInteger("tarn.rounds", 2);
  private static final Duration AGE = Duration.ofSeconds(8);
  private static final Duration PAUSE = Duration.ofMillis(1500);
  private static final String OPTIMIZE = "{\"@type\": \"Optimize\"}";
  private static final String VACUUM =
      "{\"@type\": \"Vacuum\", \"olderThan\": %s, \"force\": true}".formatted(AGE.toMillis());

  private static int port;
  private static volatile Server server;

  @RegisterExtension static final Spark spark = new Spark(new SharedServer(SoakIT::serve));

  private final Random random = new Random(SEED);
  private final List<SoakWriter> writers = new ArrayList<>();
  private final List<Process> pythons = new ArrayList<>();
  private final List<CompletableFuture<Void>> writing = new ArrayList<>();
  private volatile boolean stopped;

  private record Table(String name, String inSpark, Batches batches) {}

  @AfterEach
  void end() {
    stopped = true;
    pythons.forEach(Process::destroyForcibly);
    server.close();
  }

  @Test
  void everyKeptVersionReadsExactly() throws IOException {
    String folder = spark.path("soaked");
    Table delta =
        create("delta", "spark_catalog.delta.`" + folder + "`", "--storage_location " + folder);
    Table iceberg = create("iceberg", "main.default.iceberg", "--format iceberg");
    Table paimon = create("paimon", "main_paimon.default.paimon", "--format paimon");
    Table keyed =
        create("keyed", "main_paimon.default.keyed", "--format paimon --primary_key id,part");
    List<Table> tables = List.of(delta, iceberg, paimon, keyed);
    write(
        tables.stream()
            .map(table -> writer("Tarn", table, SoakWriter.sql(table.name, SoakIT::sql))));
    write(
        tables.stream()
            .map(table -> writer("Spark", table, SoakWriter.sql(table.inSpark, spark::run))));
    pythons.add(SoakWriter.python(System.getenv("DELTA_RS_PYTHON"), "delta", folder));
    pythons.add(SoakWriter.python("python3", "iceberg", server.url(), "default.iceberg"));
    write(Stream.of(writer("delta-rs", delta, SoakWriter.of(pythons.get(0)))));
    write(Stream.of(writer("PyIceberg", iceberg, SoakWriter.of(pythons.get(1)))));

    for (int round = 0; round < ROUNDS; round++) {
      awaitChanges();
      List<String> jobs = new ArrayList<>();
      for (String task : List.of(OPTIMIZE, VACUUM)) {
        tables.forEach(table -> jobs.add(submit(table, task)));
      }
      String victim = jobs.get(random.nextInt(jobs.size()));
      await(() -> !state(victim).equals("QUEUED"), victim);
      LockSupport.parkNanos(Duration.ofMillis(random.nextInt(500)).toNanos());
      if (round % 2 == 0) {
        server.killWorkers();
      } else {
        server.kill();
        serve(spark.shell());
      }
      jobs.forEach(this::awaitEnd);
    }
    Instant keptSince = Instant.now().minus(AGE);
    stopped = true;
    writing.forEach(CompletableFuture::join);

    for (Table table : tables) {
      assertThat(outcomes(table, "Optimize")).as("optimizing %s", table.name).contains("DONE");
      assertThat(outcomes(table, "Vacuum")).as("vacuuming %s", table.name).contains("DONE");
      table.batches.check(keptVersions(table, keptSince));
    }
  }

  private static Server serve(Shell shell) {
    try {
      port = port == 0 ? Daemon.freePort() : port;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server = shell.serve("exec tarn serve --port %s --set job-backoff=1s".formatted(port));
    return server;
  }

  private static Table create(String name, String inSpark, String flags) {
    spark.tarn(
        "table create main.default.%s --columns 'id LONG, batch LONG, part LONG' --partition_by part %s"
            .formatted(name, flags));
    return new Table(name, inSpark, new Batches());
  }

  private SoakWriter writer(String program, Table table, SoakWriter.Engine engine) {
    SoakWriter writer =
        new SoakWriter(program + " on " + table.name, table.batches, writers.size(), SEED, engine);
    writers.add(writer);
    return writer;
  }

  /** These take turns on a thread of their own. */
  private void write(Stream<SoakWriter> some) {
    List<SoakWriter> turns = some.toList();
    Runnable loop =
        () -> {
          for (int turn = 0; !stopped; turn++) {
            turns.get(turn % turns.size()).changeOnce();
            LockSupport.parkNanos(PAUSE.dividedBy(turns.size()).toNanos());
          }
        };
    writing.add(CompletableFuture.runAsync(loop, work -> new Thread(work).start()));
  }

  private void awaitChanges() {
    List<Integer> before = writers.stream().map(SoakWriter::acknowledged).toList();
    for (int i = 0; i < before.size(); i++) {
      SoakWriter writer = writers.get(i);
      int wanted = before.get(i) + 2;
      await(() -> writer.acknowledged() >= wanted, writer);
    }
  }

  private void awaitEnd(String job) {
    await(() -> state(job).matches("SUCCEEDED|FAILED"), job);
  }

  private static void await(BooleanSupplier condition, Object what) {
    assertThat(Patience.await(Duration.ofMillis(100), condition))
        .as("waiting for %s", what)
        .isTrue();
  }

  /** The versions that Tarn reads, oldest first. Spark must find the same rows in each. */
  private static List<Batches.Version> keptVersions(Table table, Instant keptSince) {
    List<Batches.Version> kept = new ArrayList<>();
    Instant replacedAt = Instant.MAX;
    for (JsonNode entry :
        json(
            spark
                .tarn("table history main.default.%s --output json".formatted(table.name))
                .out())) {
      String number = entry.get("version").asText();
      Server.Answer answer =
          server.post(
              "/api/tarn/v1/sql", "FROM %s AT (VERSION => %s)".formatted(table.name, number));
      if (answer.status() != 200) {
        assertThat(answer.body()).contains("expired");
        break;
      }
      List<String> rows =
          answer
              .body()
              .lines()
              .filter(line -> line.startsWith("["))
              .map(line -> line.replaceAll("[\\[\\]]", ""))
              .sorted()
              .toList();
      assertThat(
              spark.rows(
                  "SELECT id, batch, part FROM %s VERSION AS OF %s"
                      .formatted(table.inSpark, number)))
          .as("version %s of %s in Spark", number, table.name)
          .isEqualTo(rows);
      kept.add(0, new Batches.Version(number, entry.get("operation").asText(), rows));
      replacedAt = Instant.parse(entry.get("timestamp").asText());
    }
    assertThat(replacedAt)
        .as("when the last expired version of %s was replaced", table.name)
        .isBefore(keptSince);
    return kept;
  }

  private static void sql(String statement) {
    String answer = server.post("/api/tarn/v1/sql", statement).body();
    if (!answer.contains("{\"done\":")) {
      throw new IllegalStateException(answer);
    }
  }

  private static String submit(Table table, String task) {
    String path = "/api/tarn/v1/tables/default.main.default.%s/submit-job".formatted(table.name);
    return "default." + json(server.post(path, task).body()).at("/name/1").asText();
  }

  private static String state(String job) {
    return json(server.get("/api/tarn/v1/jobs/" + job).body()).at("/status/state").asText();
  }

  /** What each job of one kind has reported, or why it has failed. */
  private static List<String> outcomes(Table table, String task) {
    String path = "/api/tarn/v1/jobs?parent=default.main.default." + table.name;
    List<String> outcomes = new ArrayList<>();
    for (JsonNode job : json(server.get(path).body()).get("items")) {
      if (job.at("/task/@type").asText().equals(task)) {
        outcomes.add(job.at("/status/report/outcome").asText(job.at("/status/failure").asText()));
      }
    }
    return outcomes;
  }

  private static JsonNode json(String text) {
    try {
      return new ObjectMapper().readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
