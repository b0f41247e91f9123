package dev.tarn.acceptance.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Inserts batches of its own into one table, and deletes some of them again. */
final class SoakWriter {
  private static final String SCRIPT =
      Shell.CHECKOUT.resolve("acceptance/spark/src/test/python/soak_writer.py").toString();

  private final String name;
  private final Batches batches;
  private final Random random;
  private final Engine engine;
  private final List<Long> own = new ArrayList<>();
  private final AtomicInteger acknowledged = new AtomicInteger();
  private volatile String lastFailure = "none";
  private long next;

  /** Makes one commit, or throws. */
  interface Engine {
    void change(boolean isInsert, long batch) throws IOException;
  }

  SoakWriter(String name, Batches batches, int number, long seed, Engine engine) {
    this.name = name;
    this.batches = batches;
    this.random = new Random(seed * 31 + number);
    this.engine = engine;
    this.next = number * 10_000L;
  }

  static Engine sql(String table, Consumer<String> runner) {
    return (isInsert, batch) ->
        runner.accept(
            isInsert
                ? Batches.rowsOf(batch).stream()
                    .collect(joining("), (", "INSERT INTO " + table + " VALUES (", ")"))
                : "DELETE FROM %s WHERE batch = %s".formatted(table, batch));
  }

  /** It ends with its input. */
  static Process python(String program, String... arguments) throws IOException {
    return new ProcessBuilder(
            Stream.concat(Stream.of(program, SCRIPT), Stream.of(arguments)).toList())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  static Engine of(Process python) {
    return (isInsert, batch) -> {
      python
          .outputWriter(UTF_8)
          .append(isInsert ? "insert " : "delete ")
          .append(batch + "\n")
          .flush();
      String answer = python.inputReader(UTF_8).readLine();
      if (!"done".equals(answer)) {
        throw new IOException(answer);
      }
    };
  }

  void changeOnce() {
    boolean isInsert = own.isEmpty() || random.nextInt(3) > 0;
    long batch = isInsert ? next++ : own.remove(random.nextInt(own.size()));
    try {
      engine.change(isInsert, batch);
    } catch (Exception e) {
      // It has lost a race or its server. Spark throws checked exceptions too.
      lastFailure = e.toString();
      batches.record(isInsert, batch, false);
      return;
    }
    batches.record(isInsert, batch, true);
    acknowledged.incrementAndGet();
    if (isInsert) {
      own.add(batch);
    }
  }

  int acknowledged() {
    return acknowledged.get();
  }

  @Override
  public String toString() {
    return "%s, with %s changes, whose last failure was %s"
        .formatted(name, acknowledged(), lastFailure);
  }
}
