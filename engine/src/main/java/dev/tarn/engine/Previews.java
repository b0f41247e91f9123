package dev.tarn.engine;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.spi.VersionSize;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.database.DatabaseTable;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.rows.Tables;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * Reads a table's files for a caller, with a server's own rights. So it keeps to the table's folder
 * unless told otherwise, and is bounded for everyone.
 */
public final class Previews {
  private static final long FILE_BYTES = 512L << 20;
  private static final Duration TIME = Duration.ofSeconds(30);

  /** Few, since each may hold a whole row group in memory. */
  private static final ThreadPoolExecutor READERS =
      new ThreadPoolExecutor(
          2,
          2,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(8),
          task -> {
            Thread thread = new Thread(task, "tarn-preview");
            thread.setDaemon(true);
            return thread;
          });

  private final Tarn tarn;
  private final boolean confined;

  /** If {@code confined}, files outside a table's folder are refused. */
  public Previews(Tarn tarn, boolean confined) {
    this.tarn = tarn;
    this.confined = confined;
  }

  /** What {@code work} makes of the first of the current rows. */
  public <T> T rows(TableInfo table, Function<RowReader, T> work) {
    return look(
        table,
        opened -> {
          try (RowReader rows = opened.read()) {
            return work.apply(rows);
          }
        });
  }

  /** The versions, newest first. */
  public List<VersionSize> versions(TableInfo table) {
    return look(table, StoredTable::sizes);
  }

  /** What the table's last analysis has stored. */
  public Optional<TableStatistics> statistics(TableInfo table) {
    return look(table, stored -> stored.statistics(AccessMode.READ).read());
  }

  private <T> T look(TableInfo table, Function<StoredTable, T> work) {
    if (table.location() == null && !DatabaseTable.isFor(table.format())) {
      throw new UnsupportedException(
          "This table has no files for Tarn to read. Query it at its source.");
    }
    try {
      return await(
          READERS.submit(() -> work.apply(Tables.preview(tarn, table, confined, FILE_BYTES))));
    } catch (RejectedExecutionException e) {
      throw new UnavailableException("Too many previews are being read. Try again shortly.", e);
    }
  }

  private static <T> T await(Future<T> result) {
    try {
      return result.get(TIME.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TarnException refusal) {
        throw refusal;
      }
      throw new IllegalStateException("A preview failed", e);
    } catch (TimeoutException e) {
      throw new UnavailableException(
          "The table's files could not be read within %s seconds.".formatted(TIME.toSeconds()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("The server is stopping.", e);
    } finally {
      result.cancel(true);
    }
  }
}
