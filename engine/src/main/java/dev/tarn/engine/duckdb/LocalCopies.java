package dev.tarn.engine.duckdb;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnavailableException;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Split;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** DuckDB reads local files only, so those of an object store are fetched, several at a time. */
final class LocalCopies {
  private static final int THREADS = 8;

  private LocalCopies() {}

  /** The file of each split that is one Parquet file. */
  static Map<Location, Path> of(Scan scan, DuckDb database, Progress progress) throws Declined {
    Map<Location, Path> files = new HashMap<>();
    List<Runnable> downloads = new ArrayList<>();
    long bytes = 0;
    for (Split split : scan.splits()) {
      if (split instanceof Split.Parquet parquet) {
        Location location = parquet.file().location();
        Optional<Path> local =
            Failures.explain(scan.attempt(), () -> scan.storage().localPath(location));
        Path file = local.orElseGet(database::newFile);
        files.put(location, file);
        if (local.isEmpty()) {
          bytes += parquet.file().size();
          downloads.add(() -> download(scan, location, file));
        }
      }
    }
    if (!downloads.isEmpty()) {
      requireRoom(database, bytes);
      runAll(downloads, progress);
    }
    return files;
  }

  private static void download(Scan scan, Location location, Path file) {
    try {
      scan.storage().download(location, file);
    } catch (IOException e) {
      throw Failures.of(scan.attempt(), e);
    }
  }

  private static void requireRoom(DuckDb database, long bytes) throws Declined {
    try {
      if (bytes
          > Files.getFileStore(requireNonNull(database.newFile().getParent())).getUsableSpace()) {
        throw new Declined(
            "the temporary folder has no room for the table's files. Narrow it, or run it in Spark, Flink or Trino");
      }
    } catch (IOException e) {
      throw new Declined(e);
    }
  }

  private static void runAll(List<Runnable> downloads, Progress progress) throws Declined {
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<?> download : downloads.stream().map(pool::submit).toList()) {
        while (!DuckDb.ends(download)) {
          progress.advance(0, 0);
        }
      }
    } catch (ExecutionException e) {
      throw new Declined(requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("The work was interrupted.", e);
    } finally {
      pool.shutdownNow();
    }
  }
}
