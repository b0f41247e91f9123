package dev.tarn.engine;

import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.input.FileFormat;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.PlainCsv;
import dev.tarn.engine.input.Records;
import dev.tarn.engine.progress.Progress;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
  private static final Set<FileFormat> EXPORTED =
      EnumSet.of(FileFormat.PARQUET, FileFormat.CSV, FileFormat.TSV);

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
      beginBeside(
          () -> {
            DuckDb.loadLibrary();
            try (Records records = files.inputs().get(0).records(List.of())) {
              Optional<PlainCsv> csv = records.plainCsv();
              if (csv.isPresent()) {
                var unused = csv.get().isRegular(Progress.NONE);
              }
            }
          });
    }
  }

  /** The same for an export, whose size is not known until its table is open. */
  public void prepare(Exporter.Target target) {
    if (!equals(NEVER) && EXPORTED.contains(target.format())) {
      beginBeside(DuckDb::loadLibrary);
    }
  }

  /** The same for a query, which always needs DuckDB. */
  public void prepareQuery() {
    beginBeside(DuckDb::loadLibrary);
  }

  private interface Preparation {
    void run() throws Declined, IOException;
  }

  private static void beginBeside(Preparation preparation) {
    Thread thread =
        new Thread(
            () -> {
              try {
                preparation.run();
              } catch (Declined | IOException | RuntimeException e) {
                LOG.debug("Could not prepare", e);
              }
            },
            "tarn-prepare");
    thread.setDaemon(true);
    thread.start();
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
