package dev.tarn.engine;

import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.input.Input;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.PlainCsv;
import dev.tarn.engine.input.Records;
import dev.tarn.engine.progress.Progress;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which work goes to DuckDB. It takes a moment to start, so little work does without it. So
 * does all that it declines.
 *
 * @param fromBytes the size of the files from which on it pays
 */
public record Bulk(long fromBytes) {
  public static final Bulk WHEN_IT_PAYS = new Bulk(2 << 20);

  /** For the catalog's own process, which native code must not be able to bring down. */
  public static final Bulk NEVER = new Bulk(Long.MAX_VALUE);

  private static final Logger LOG = LoggerFactory.getLogger(Bulk.class);

  /** Work that may be declined. */
  interface Work<T> {
    T run(DuckDb database) throws Declined;
  }

  boolean takes(long bytes) {
    return bytes >= fromBytes;
  }

  /**
   * Has another core begin what a load of these files will need, while the caller opens the
   * catalog. Whatever goes wrong, the load meets again and reports.
   */
  public void prepare(InputFiles files) {
    if (takes(files.size())) {
      Thread thread = new Thread(() -> prepareNow(files), "tarn-prepare");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private static void prepareNow(InputFiles files) {
    try {
      DuckDb.loadLibrary();
      Input first = files.inputs().get(0);
      try (Records records = first.records(List.of())) {
        Optional<PlainCsv> csv = records.plainCsv();
        if (csv.isPresent()) {
          var unused = csv.get().isRegular(Progress.NONE);
        }
      }
    } catch (Declined | IOException | RuntimeException e) {
      LOG.debug("Could not prepare the load", e);
    }
  }

  /** The result, or empty if the work is still to do. */
  <T> Optional<T> attempt(long bytes, Work<T> work) {
    if (!takes(bytes)) {
      return Optional.empty();
    }
    try (DuckDb database = DuckDb.open()) {
      return Optional.of(work.run(database));
    } catch (Declined e) {
      LOG.debug("Going row by row, since DuckDB has declined", e);
      return Optional.empty();
    }
  }
}
