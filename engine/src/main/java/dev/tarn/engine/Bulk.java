package dev.tarn.engine;

import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;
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
