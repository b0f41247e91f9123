package dev.tarn.formats.mirror;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.formats.table.Failures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Works on many files side by side, since in an object store each one is mostly waiting. */
public final class Readers {
  private static final int THREADS = 8;

  private Readers() {}

  /** Work on one file. */
  public interface Task<F, T> {
    T run(F file) throws IOException;
  }

  /** The results in the files' order. The first failure ends the rest. */
  public static <F, T> List<T> map(List<F> files, Task<F, T> task) {
    ExecutorService threads =
        Executors.newFixedThreadPool(
            THREADS,
            work -> {
              Thread thread = new Thread(work, "tarn-mirror");
              thread.setDaemon(true);
              return thread;
            });
    try {
      List<Future<T>> pending =
          files.stream().map(file -> threads.submit(() -> task.run(file))).toList();
      List<T> results = new ArrayList<>();
      for (Future<T> result : pending) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof TarnException known
          ? known
          : new StorageException(Failures.reason(requireNonNullElse(e.getCause(), e)), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("The server is stopping. Try again.");
    } finally {
      threads.shutdownNow();
    }
  }
}
