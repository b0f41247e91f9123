package dev.tarn.engine.sql;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tarn.api.error.UnavailableException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Reads the metadata of a query's tables side by side, since each may wait for a store. */
final class Background {
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0,
          8,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setNameFormat("tarn-planning-%d").setDaemon(true).build(),
          new ThreadPoolExecutor.DiscardPolicy());

  private Background() {}

  /** Work for which no thread is free is done by whoever asks for its result. */
  static <T> Supplier<T> start(Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    THREADS.execute(task);
    return () -> {
      task.run();
      try {
        return task.get();
      } catch (ExecutionException e) {
        Throwables.throwIfUnchecked(e.getCause());
        throw new IllegalStateException(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new UnavailableException("The work was interrupted.", e);
      }
    };
  }
}
