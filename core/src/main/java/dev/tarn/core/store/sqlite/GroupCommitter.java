package dev.tarn.core.store.sqlite;

import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.store.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one writer. It runs all the work that is waiting in a single SQLite transaction, each piece
 * under its own savepoint, so that concurrent commits share a sync. Nobody hears anything before
 * that sync, since even a refusal may rest on an earlier piece of the same group.
 */
final class GroupCommitter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GroupCommitter.class);
  private static final int MAX_GROUP = 256;

  private final Path file;
  private final SqlConnection connection;
  private final BlockingQueue<Job<?>> waiting = new LinkedBlockingQueue<>();
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread writer = new Thread(task, "tarn-store-writer");
            writer.setDaemon(true);
            return writer;
          });

  GroupCommitter(Path file, SqlConnection connection) {
    this.file = file;
    this.connection = connection;
  }

  <T> T write(Function<Transaction, T> work) {
    Job<T> job = new Job<>(work);
    synchronized (this) {
      if (thread.isShutdown()) {
        throw new UnavailableException("The store is closed.");
      }
      waiting.add(job);
      thread.execute(this::commitWaiting);
    }
    try {
      // Not interruptible: a caller that left early could not know the outcome.
      return job.answer.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /** Finishes the work that was accepted, then closes the connection. */
  @Override
  public void close() {
    CompletableFuture<Void> closed;
    synchronized (this) {
      if (thread.isShutdown()) {
        return;
      }
      closed = CompletableFuture.runAsync(connection::close, thread);
      thread.shutdown();
    }
    closed.join();
  }

  private void commitWaiting() {
    List<Job<?>> group = new ArrayList<>();
    if (waiting.drainTo(group, MAX_GROUP) == 0) {
      return;
    }
    boolean committing = false;
    try {
      connection.execute("BEGIN IMMEDIATE");
      List<Runnable> answers = group.stream().map(this::run).toList();
      committing = true;
      connection.execute("COMMIT");
      answers.forEach(Runnable::run);
    } catch (SqlConnection.Failed e) {
      abandon(
          group, committing ? SqliteFailures.ofCommit(file, e) : SqliteFailures.harmless(file, e));
    } catch (RuntimeException | Error e) {
      abandon(group, e);
    }
  }

  /** Runs one piece of work, and returns what will give its caller the outcome. */
  private <T> Runnable run(Job<T> job) {
    connection.execute("SAVEPOINT job");
    Runnable answer;
    try {
      T result = job.work.apply(new SqlTransaction(connection));
      answer = () -> job.answer.complete(result);
    } catch (SqlConnection.Failed e) {
      // SQLite may have rolled the whole transaction back, so the group cannot go on.
      throw e;
    } catch (RuntimeException refusal) {
      connection.execute("ROLLBACK TO job");
      answer = () -> job.answer.completeExceptionally(refusal);
    }
    connection.execute("RELEASE job");
    return answer;
  }

  private void abandon(List<Job<?>> group, Throwable failure) {
    try {
      connection.execute("ROLLBACK");
    } catch (SqlConnection.Failed e) {
      LOG.debug("SQLite had already rolled back", e);
    } finally {
      group.forEach(job -> job.answer.completeExceptionally(failure));
    }
  }

  private record Job<T>(Function<Transaction, T> work, CompletableFuture<T> answer) {
    Job(Function<Transaction, T> work) {
      this(work, new CompletableFuture<>());
    }
  }
}
