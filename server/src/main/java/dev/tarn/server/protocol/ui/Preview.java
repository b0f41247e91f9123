package dev.tarn.server.protocol.ui;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.plugin.Plugins;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.spi.Glimpse;
import dev.tarn.api.spi.RowAccess;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.Session;
import dev.tarn.engine.value.ValueText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's files for a caller, with the server's own rights. So it takes a lease first,
 * keeps to the table's folder if the core says so, and is bounded for everyone.
 */
final class Preview {
  private static final int ROWS = 100;
  private static final int CELL_CHARACTERS = 300;
  private static final int PAGE_CHARACTERS = 500_000;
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

  private Preview() {}

  static List<Block> rows(Session tarn, TableInfo table) {
    return ObjectPage.orProblem(
        () ->
            look(
                tarn,
                table,
                glimpse -> {
                  try (RowReader reader = glimpse.read()) {
                    return first(reader, ROWS);
                  }
                }));
  }

  static <T> T look(Session tarn, TableInfo table, Function<Glimpse, T> work) {
    if (table.location() == null) {
      throw new UnsupportedException(
          "This table has no files for Tarn to read. Query it at its source.");
    }
    Glimpse.Bounds bounds = new Glimpse.Bounds(tarn.isConfinedToTableFolders(), FILE_BYTES);
    try {
      return await(
          READERS.submit(
              () ->
                  work.apply(
                      Plugins.load(RowAccess.class, "tarn-formats").glimpse(tarn, table, bounds))));
    } catch (RejectedExecutionException e) {
      throw new UnavailableException("Too many previews are being read. Try again shortly.", e);
    }
  }

  /** At most {@code limit} rows, and fewer if they are wide. */
  static List<Block> first(RowReader reader, int limit) {
    List<Column> columns = reader.columns();
    List<List<Cell>> rows = new ArrayList<>();
    int characters = 0;
    while (rows.size() < limit && characters < PAGE_CHARACTERS && reader.hasNext()) {
      Row row = reader.next();
      List<Cell> cells =
          IntStream.range(0, columns.size())
              .mapToObj(i -> cell(row.get(i), columns.get(i).type()))
              .toList();
      characters += cells.stream().mapToInt(cell -> cell.text().length() + 1).sum();
      rows.add(cells);
    }
    if (rows.isEmpty()) {
      return List.of(new Block.Note("There are no rows."));
    }
    boolean all = rows.size() < limit && characters < PAGE_CHARACTERS;
    return List.of(
        new Block.Grid(
            columns.stream()
                .map(column -> Cell.styled(column.name(), styleOf(column.type())))
                .toList(),
            rows),
        new Block.Note(
            (all ? "%s row%s in all." : "The first %s row%s.")
                .formatted(rows.size(), rows.size() == 1 ? "" : "s")));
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

  private static Cell cell(@Nullable Object value, Type type) {
    if (value == null) {
      return Cell.styled("NULL", "null " + styleOf(type));
    }
    String text = ValueText.text(value, type);
    return Cell.styled(
        text.length() > CELL_CHARACTERS ? text.substring(0, CELL_CHARACTERS) + "…" : text,
        styleOf(type));
  }

  private static String styleOf(Type type) {
    return switch (type.kind()) {
      case BYTE,
          SHORT,
          INT,
          LONG,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          FLOAT,
          DOUBLE,
          DECIMAL ->
          "number";
      case NULL,
          BOOLEAN,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMP_NTZ,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          STRING,
          CHAR,
          VARCHAR,
          BINARY,
          FIXED,
          UUID,
          VARIANT,
          ARRAY,
          MAP,
          STRUCT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          "value";
    };
  }
}
