package dev.tarn.core.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Peers;
import dev.tarn.core.store.Slot;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The other nodes of a cluster. Each commit leaves a numbered row that says which names and ids it
 * touched. The numbers are given under the writers' lock, so no row appears behind one that a node
 * has seen.
 */
final class PostgresPeers implements Peers {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresPeers.class);

  /** How many commits a node may fall behind and still be told what they touched. */
  private static final int KEPT = 10_000;

  private static final int MAX_TOUCHED = 1_000;

  /** In place of a list that would be too long. */
  private static final String ANYTHING = "*";

  private final Postgres database;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread checker = new Thread(task, "tarn-store-peers");
            checker.setDaemon(true);
            return checker;
          });

  private volatile Consumer<Object> onKey = key -> {};
  private volatile Runnable onAnything = () -> {};

  /** What all who ask before the next check starts are waiting for. */
  private @Nullable CompletableFuture<Void> next;

  /**
   * The number of the last commit that the listener has heard of; -1 if it must forget all. Only
   * the thread uses this.
   */
  private long seen = -1;

  /** When the server that {@link #seen} came from was started. */
  private String serverStart = "";

  /** A row as others may have it in their caches. */
  record Touched(UUID id, Slot slot) {}

  private record Commit(long number, String touched) {}

  private record Head(long commits, String serverStart) {}

  PostgresPeers(Postgres database) {
    this.database = database;
  }

  static void announce(SqlConnection connection, List<Entry> entries) {
    if (entries.isEmpty()) {
      return;
    }
    List<Touched> touched =
        entries.stream()
            .map(entry -> new Touched(entry.id(), entry.slot()))
            .distinct()
            .limit(MAX_TOUCHED + 1)
            .toList();
    connection.execute(
        """
        WITH counted AS (UPDATE head SET commits = commits + 1 RETURNING commits AS number),
          forgotten AS (DELETE FROM commits WHERE number = (SELECT number FROM counted) - ?)
        INSERT INTO commits SELECT number, ? FROM counted
        """,
        KEPT,
        touched.size() > MAX_TOUCHED ? ANYTHING : Rows.encode(touched));
  }

  @Override
  public boolean exist() {
    return true;
  }

  /** A check that is under way may have looked too soon, so callers share the one after it. */
  @Override
  public synchronized CompletableFuture<Void> catchUp() {
    if (thread.isShutdown()) {
      return CompletableFuture.failedFuture(new UnavailableException("The store is closed."));
    }
    if (next == null) {
      next = new CompletableFuture<>();
      thread.execute(this::check);
    }
    return next;
  }

  @Override
  public void onChange(Consumer<Object> key, Runnable anything) {
    onKey = key;
    onAnything = anything;
  }

  /**
   * The locks last as long as a transaction that does nothing else, so they cannot be left behind.
   */
  @Override
  public <T> T excluded(Collection<String> keys, Supplier<T> work) {
    try {
      return database.locking(
          connection -> {
            try {
              connection.script("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10min'");
              connection.waiting(Postgres.LOCK_ANSWER, () -> lock(connection, keys));
              await();
              return work.get();
            } finally {
              release(connection);
            }
          });
    } catch (SqlConnection.Failed e) {
      throw database.harmless(e);
    }
  }

  @Override
  public void showKey(IntSupplier fingerprint) {
    database.watch().show(fingerprint);
  }

  @Override
  public List<String> showingAnotherKey(int fingerprint) {
    try {
      return database.reading(connection -> PostgresWatch.showingAnother(connection, fingerprint));
    } catch (SqlConnection.Failed e) {
      throw database.harmless(e);
    }
  }

  synchronized void close() {
    thread.shutdown();
  }

  private static void lock(SqlConnection connection, Collection<String> keys) {
    keys.stream()
        .map(key -> UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).getLeastSignificantBits())
        .distinct()
        .sorted()
        .forEach(key -> connection.query("SELECT pg_advisory_xact_lock(?)", row -> true, key));
  }

  /** The work's outcome stands, whatever happens here. */
  private static void release(SqlConnection connection) {
    try {
      connection.execute("ROLLBACK");
    } catch (SqlConnection.Failed e) {
      LOG.debug("The locks went with their connection", e);
    }
  }

  private void check() {
    CompletableFuture<Void> waiting;
    synchronized (this) {
      waiting = requireNonNull(next);
      next = null;
    }
    try {
      database.reading(this::follow);
      waiting.complete(null);
    } catch (RuntimeException e) {
      // What comes back may be a standby, or a restored copy, with another past.
      seen = -1;
      waiting.completeExceptionally(
          e instanceof SqlConnection.Failed failed ? database.harmless(failed) : e);
    }
  }

  private long follow(SqlConnection connection) {
    Head found =
        connection
            .query(
                "SELECT commits, extract(epoch FROM pg_postmaster_start_time())::text FROM head",
                row -> new Head(row.getLong(1), row.getString(2)))
            .get(0);
    // A standby that took over unnoticed may have lost commits, and given their numbers to others.
    if (!found.serverStart().equals(serverStart)) {
      serverStart = found.serverStart();
      seen = -1;
    }
    long head = found.commits();
    if (head == seen) {
      return head;
    }
    List<Commit> commits =
        seen < 0
            ? List.of()
            : connection.query(
                "SELECT number, touched FROM commits WHERE number > ? AND number <= ?",
                row -> new Commit(row.getLong(1), row.getString(2)),
                seen,
                head);
    if (seen < 0
        || commits.size() != head - seen
        || commits.stream().anyMatch(commit -> commit.touched().equals(ANYTHING))) {
      onAnything.run();
    } else {
      for (Commit commit : commits) {
        for (Touched touched :
            ModelJson.readList(
                Json.parse(commit.touched().getBytes(UTF_8), "A commit's record"), Touched.class)) {
          onKey.accept(touched.id());
          onKey.accept(touched.slot());
        }
      }
    }
    seen = head;
    return head;
  }
}
