package dev.tarn.providers.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.formats.database.Watch;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A query's rows, fetched in batches over a connection that ends with them. Closing them, or
 * interrupting the thread that waits for them, stops the query.
 */
final class Cursor implements RowReader {
  private static final Logger LOG = LoggerFactory.getLogger(Cursor.class);
  private static final int FIRST_BATCH = 8;
  private static final int LARGEST_BATCH = 1000;
  private static final long BATCH_BYTES = 4 << 20;

  private final SqlRelation from;
  private final Clause query;
  private final List<Column> columns;
  private final Database.RowMapper<Row> mapper;
  private @Nullable Connection connection;
  private @Nullable Watch watch;
  private volatile @Nullable Thread waiting;
  private @Nullable ResultSet rows;
  private @Nullable Row next;
  private @Nullable RuntimeException failure;
  private boolean complete;
  private volatile boolean closed;
  private int batch = FIRST_BATCH;
  private int inBatch;
  private long widest = 1;

  Cursor(SqlRelation from, Clause query, List<Column> columns, Database.RowMapper<Row> mapper) {
    this.from = from;
    this.query = query;
    this.columns = columns;
    this.mapper = mapper;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    if (next == null && !complete && failure == null) {
      waiting = Thread.currentThread();
      try {
        next = advance();
      } catch (SQLException e) {
        failure =
            closed
                ? stopped()
                : Database.explain(from.relation().kind(), from.relation().name(), e);
      } catch (RuntimeException e) {
        failure = closed ? stopped() : e;
      } finally {
        waiting = null;
      }
      if (next == null) {
        complete = failure == null;
        end(!complete);
      }
    }
    if (failure != null) {
      throw failure;
    }
    return next != null;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Row row = requireNonNull(next);
    next = null;
    return row;
  }

  @Override
  public void close() {
    closed = true;
    end(true);
  }

  private @Nullable Row advance() throws SQLException {
    if (closed) {
      throw stopped();
    }
    if (rows == null) {
      rows = execute();
    }
    if (!rows.next()) {
      return null;
    }
    Row row = mapper.read(rows);
    widest = Math.max(widest, size(row));
    if (++inBatch == batch) {
      // A batch is held whole, so it grows only as far as the rows so far were narrow.
      batch = (int) Math.max(1, Math.min(Math.min(4 * batch, LARGEST_BATCH), BATCH_BYTES / widest));
      inBatch = 0;
      rows.setFetchSize(batch);
    }
    return row;
  }

  private ResultSet execute() throws SQLException {
    Connection own = from.database().readers().open();
    synchronized (this) {
      connection = own;
      watch = Watch.start(this::isInterrupted, this::close);
    }
    if (closed) {
      throw stopped();
    }
    own.setAutoCommit(false);
    for (String sql : from.setup()) {
      new Database.Session(own).execute(sql);
    }
    PreparedStatement statement = own.prepareStatement(query.sql());
    statement.setFetchSize(batch);
    for (int i = 0; i < query.arguments().size(); i++) {
      statement.setObject(i + 1, query.arguments().get(i));
    }
    return statement.executeQuery();
  }

  private boolean isInterrupted() {
    Thread thread = waiting;
    return thread != null && thread.isInterrupted();
  }

  private void end(boolean early) {
    Connection open;
    synchronized (this) {
      open = connection;
      connection = null;
      if (watch != null) {
        watch.close();
      }
    }
    try {
      if (open != null) {
        from.database().readers().close(open, early);
      }
    } catch (SQLException e) {
      LOG.debug("A connection that only read did not close, with the state {}", e.getSQLState());
    }
  }

  private UnavailableException stopped() {
    return new UnavailableException("The read of the %s was stopped.".formatted(from.relation()));
  }

  private static long size(Row row) {
    long size = 0;
    for (int i = 0; i < row.size(); i++) {
      size += size(row.get(i));
    }
    return size;
  }

  private static long size(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().mapToLong(Cursor::size).sum();
    }
    return 32L
        + (value instanceof String text
            ? text.length()
            : value instanceof byte[] bytes ? bytes.length : 0);
  }
}
