package dev.tarn.acceptance.s3;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.tarn.acceptance.Server;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Several writers make random changes to one table at once. Each version of the table must then be
 * what a map gives when the changes are applied to it one by one, in the order of their commits.
 */
final class ChangeModel {
  private static final long SEED = Long.getLong("tarn.seed", 1);
  private static final int WRITERS = 3;

  /** The ids that merges compete for. Those of inserts are higher, and each is used once. */
  private static final int SHARED_IDS = 12;

  /**
   * A statement, or if there is none the restore of a version.
   *
   * @param effect on the values of {@code n} by their ids
   */
  record Change(String sql, long restored, Consumer<Map<Integer, Integer>> effect) {}

  /**
   * What a writer has heard of its change.
   *
   * @param version the one that it made; null if it made none, or was killed
   */
  record Answer(Long version, boolean killed) {
    static final Answer NO_COMMIT = new Answer(null, false);
    static final Answer KILLED = new Answer(null, true);
  }

  /** Makes a change. Its own choices come from {@code random}. */
  interface Writer {
    Answer make(Change change, Random random) throws Exception;
  }

  private final TestTable table;
  private final Map<Long, Change> committed = new ConcurrentHashMap<>();
  private final Queue<Change> inDoubt = new ConcurrentLinkedQueue<>();
  private final Map<Long, Map<Integer, Integer>> states = new HashMap<>();

  ChangeModel(TestTable table) {
    this.table = table;
  }

  static TestTable create(TableKind kind, Server server, Tarn tarn) {
    List<Column> columns = List.of(TableContract.ID, TableContract.PART, TableContract.N);
    return kind.create(server, tarn, kind.define(columns, "part"));
  }

  void check(int changesOfEach, Writer writer) throws Exception {
    Map<Integer, Integer> model = new TreeMap<>();
    IntStream.range(0, SHARED_IDS / 2).forEach(id -> model.put(id, id));
    long first = table.append(rows(model).toArray(Row[]::new));
    states.put(first, new TreeMap<>(model));

    ExecutorService pool = Executors.newFixedThreadPool(WRITERS);
    try {
      List<Callable<Void>> writers = new ArrayList<>();
      for (int i = 1; i <= WRITERS; i++) {
        int number = i;
        writers.add(() -> write(number, changesOfEach, first, writer));
      }
      for (Future<Void> result : pool.invokeAll(writers)) {
        result.get();
      }
    } finally {
      pool.shutdownNow();
    }
    assertThat(committed).isNotEmpty();

    List<TableRows.Version> history = Lists.reverse(table.stored().history());
    // A Paimon writer that has also compacted is told that version, not the one with its rows.
    List<Change> compacted =
        history.stream()
            .filter(version -> version.operation().equals("COMPACT"))
            .map(version -> committed.remove(version.version()))
            .filter(Objects::nonNull)
            .toList();
    inDoubt.addAll(compacted);
    history.stream()
        .dropWhile(version -> version.version() != first)
        .skip(1)
        .forEach(version -> follow(version, model));
    assertThat(committed).as("commits that the history lacks").isEmpty();
    assertThat(inDoubt).noneMatch(compacted::contains);
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows(model));
  }

  private Void write(int number, int changes, long first, Writer writer) throws Exception {
    Random random = new Random(Objects.hash(SEED, number, table.kind.name()));
    Random own = new Random(random.nextLong());
    List<Long> known = new ArrayList<>(List.of(first));
    for (int i = 0; i < changes; i++) {
      Change change = next(random, number * 10_000 + i, known);
      Answer answer = writer.make(change, own);
      if (answer.killed()) {
        inDoubt.add(change);
      } else if (answer.version() != null) {
        assertThat(committed.put(answer.version(), change)).as("another with its version").isNull();
        known.add(answer.version());
      }
    }
    return null;
  }

  private void follow(TableRows.Version version, Map<Integer, Integer> model) {
    List<Row> stored = TestTable.drain(table.stored().read(version.version()));
    Change change = committed.remove(version.version());
    if (change == null && !version.operation().equals("COMPACT")) {
      change =
          inDoubt.stream()
              .filter(killed -> explains(killed, model, stored))
              .findFirst()
              .orElseThrow(() -> new AssertionError("No change explains " + version));
      inDoubt.remove(change);
    }
    if (change != null) {
      change.effect().accept(model);
    }
    assertThat(stored)
        .as("%s after %s, with the seed %s", version, change, SEED)
        .containsExactlyInAnyOrderElementsOf(rows(model));
    states.put(version.version(), new TreeMap<>(model));
  }

  private boolean explains(Change change, Map<Integer, Integer> before, List<Row> after) {
    if (change.sql() == null && !states.containsKey(change.restored())) {
      return false;
    }
    Map<Integer, Integer> tried = new TreeMap<>(before);
    change.effect().accept(tried);
    return Set.copyOf(rows(tried)).equals(Set.copyOf(after));
  }

  private Change next(Random random, int unused, List<Long> versions) {
    int id = random.nextInt(SHARED_IDS);
    int other = (id + 1 + random.nextInt(SHARED_IDS - 1)) % SHARED_IDS;
    int n = 1 + random.nextInt(99);
    String name = table.name.last();
    return switch (random.nextInt(8)) {
      case 0 ->
          sql(
              "INSERT INTO %s VALUES %s".formatted(name, values(unused, n)),
              rows -> rows.put(unused, n));
      case 1 ->
          sql(
              "INSERT INTO %1$s SELECT %2$s, '%3$s', %4$s WHERE NOT EXISTS (FROM %1$s WHERE id = %2$s)"
                  .formatted(name, id, part(id), n),
              rows -> rows.putIfAbsent(id, n));
      case 2 ->
          sql(
              "UPDATE %s SET n = (n * 2 + %s) %% 1000 WHERE part = '%s'"
                  .formatted(name, n, part(id)),
              rows ->
                  rows.replaceAll((key, old) -> key % 3 == id % 3 ? (old * 2 + n) % 1000 : old));
      case 3 ->
          // It writes one partition and rests on another.
          sql(
              "UPDATE %1$s SET n = (SELECT coalesce(sum(n), 0) %% 1000 FROM %1$s WHERE part = '%2$s') WHERE part = '%3$s'"
                  .formatted(name, part(id + 1), part(id)),
              rows -> {
                int sum =
                    rows.keySet().stream()
                        .filter(key -> key % 3 == (id + 1) % 3)
                        .mapToInt(rows::get)
                        .sum();
                rows.replaceAll((key, old) -> key % 3 == id % 3 ? sum % 1000 : old);
              });
      case 4 ->
          sql(
              "DELETE FROM %s WHERE id = %s OR n %% 7 = %s".formatted(name, id, n % 7),
              rows ->
                  rows.entrySet()
                      .removeIf(row -> row.getKey() == id || row.getValue() % 7 == n % 7));
      case 5, 6 ->
          sql(
              """
              MERGE INTO %s t USING (VALUES %s, %s) s(id, part, n) ON t.id = s.id
              WHEN MATCHED AND t.n %% 5 = 0 THEN DELETE
              WHEN MATCHED THEN UPDATE SET n = t.n + s.n
              WHEN NOT MATCHED THEN INSERT *"""
                  .formatted(name, values(id, n), values(other, n)),
              rows ->
                  List.of(id, other)
                      .forEach(
                          key ->
                              rows.merge(key, n, (old, more) -> old % 5 == 0 ? null : old + more)));
      default -> {
        long version = versions.get(n % versions.size());
        yield new Change(
            null,
            version,
            rows -> {
              rows.clear();
              rows.putAll(states.get(version));
            });
      }
    };
  }

  private static Change sql(String statement, Consumer<Map<Integer, Integer>> effect) {
    return new Change(statement, 0, effect);
  }

  private static String values(int id, int n) {
    return "(%s, '%s', %s)".formatted(id, part(id), n);
  }

  private static String part(int id) {
    return "p" + id % 3;
  }

  private static List<Row> rows(Map<Integer, Integer> model) {
    return model.entrySet().stream()
        .map(row -> Row.of(row.getKey(), part(row.getKey()), row.getValue()))
        .toList();
  }
}
