package dev.tarn.core.store.sql;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.store.Entry;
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
 * The one writer. It runs all the work that is waiting in a single transaction, each piece under
 * its own savepoint, so that concurrent commits share a sync. Nobody hears anything before that
 * sync, since even a refusal may rest on an earlier piece of the same group.
 */
final class GroupCommitter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GroupCommitter.class);
  private static final int MAX_GROUP = 256;

  private final Database database;
  private final BlockingQueue<Job<?>> waiting = new LinkedBlockingQueue<>();
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread writer = new Thread(task, "tarn-store-writer");
            writer.setDaemon(true);
            return writer;
          });

  GroupCommitter(Database database) {
    this.database = database;
  }

  <T> T write(Function<? super SqlTransaction, T> work) {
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

  /** Finishes the work that was accepted. */
  @Override
  public void close() {
    CompletableFuture<Void> closed;
    synchronized (this) {
      if (thread.isShutdown()) {
        return;
      }
      closed = CompletableFuture.runAsync(() -> {}, thread);
      thread.shutdown();
    }
    closed.join();
  }

  private void commitWaiting() {
    List<Job<?>> group = new ArrayList<>();
    if (waiting.drainTo(group, MAX_GROUP) == 0) {
      return;
    }
    try {
      database.writing(connection -> commit(connection, group).forEach(Runnable::run));
    } catch (SqlConnection.Failed e) {
      group.forEach(job -> job.answer.completeExceptionally(database.harmless(e)));
    } catch (RuntimeException | Error e) {
      group.forEach(job -> job.answer.completeExceptionally(e));
    }
  }

  /** Returns what will give each caller its outcome. */
  private List<Runnable> commit(SqlConnection connection, List<Job<?>> group) {
    boolean committed = false;
    try {
      database.begin(connection);
      List<Entry> touched = new ArrayList<>();
      List<Runnable> answers = group.stream().map(job -> run(connection, job, touched)).toList();
      database.announce(connection, touched);
      try {
        connection.execute("COMMIT");
      } catch (SqlConnection.Failed e) {
        throw database.ofCommit(e);
      }
      committed = true;
      return answers;
    } finally {
      if (!committed) {
        rollBack(connection);
      }
    }
  }

  private <T> Runnable run(SqlConnection connection, Job<T> job, List<Entry> touched) {
    connection.execute("SAVEPOINT job");
    Runnable answer;
    try {
      T result = job.work.apply(new SqlTransaction(database.dialect(), connection, touched::add));
      answer = () -> job.answer.complete(result);
    } catch (RuntimeException e) {
      RuntimeException refusal =
          e instanceof SqlConnection.Failed failed ? database.harmless(failed) : e;
      // The database may have rolled the whole transaction back, and then the group cannot go on.
      if (e instanceof SqlConnection.Failed && !(refusal instanceof InvalidArgumentException)) {
        throw e;
      }
      connection.execute("ROLLBACK TO job");
      answer = () -> job.answer.completeExceptionally(refusal);
    }
    connection.execute("RELEASE job");
    return answer;
  }

  private static void rollBack(SqlConnection connection) {
    try {
      connection.execute("ROLLBACK");
    } catch (SqlConnection.Failed e) {
      LOG.debug("The database had already rolled back", e);
    }
  }

  private record Job<T>(Function<? super SqlTransaction, T> work, CompletableFuture<T> answer) {
    Job(Function<? super SqlTransaction, T> work) {
      this(work, new CompletableFuture<>());
    }
  }
}
