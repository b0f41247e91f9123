package dev.tarn.cli.sql;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.engine.SqlSession;
import dev.tarn.engine.duckdb.DuckDbPool;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.duckdb.RowSet;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.sql.Scope;
import dev.tarn.engine.sql.text.QueryText;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs statements in this process, or on the server if they need what only that can reach. */
public final class Statements implements AutoCloseable {
  private final DuckDbPool pool = new DuckDbPool();
  private final Tarn tarn;
  private final SqlSession session;
  private final Observer observer;
  private final boolean remote;
  private final BooleanSupplier hasServer;
  private volatile @Nullable Thread waiting;

  /** With {@code remote}, nothing is tried in this process. */
  public Statements(
      Tarn tarn,
      Name schema,
      Path folder,
      Observer observer,
      boolean remote,
      BooleanSupplier hasServer) {
    this.tarn = tarn;
    this.session =
        new SqlSession(Scope.withFiles(tarn, schema, folder), pool, Limits.forQueries(), observer);
    this.observer = observer;
    this.remote = remote;
    this.hasServer = hasServer;
  }

  public Name schema() {
    return session.schema();
  }

  public RowSet run(QueryText statement) {
    waiting = null;
    if (remote && !statement.has(0, "USE")) {
      return onServer(statement);
    }
    try {
      return session.run(statement);
    } catch (ForbiddenException | StorageException here) {
      // Neither has changed anything. The server has its own disk, and lends views their owners'
      // rights.
      if (!hasServer.getAsBoolean()) {
        throw here;
      }
      try {
        return onServer(statement);
      } catch (ForbiddenException there) {
        here.addSuppressed(there);
        throw here;
      } catch (TarnException there) {
        if (here instanceof StorageException) {
          observer.remark("The server was asked, since it failed here first: " + here.getMessage());
        }
        throw there;
      }
    }
  }

  /** Stops the statement that is running, or whose rows are being read. Any thread may call it. */
  public void cancel() {
    session.cancel();
    Thread thread = waiting;
    if (thread != null) {
      thread.interrupt();
    }
  }

  @Override
  public void close() {
    pool.close();
  }

  private RowSet onServer(QueryText statement) {
    waiting = Thread.currentThread();
    return RowSet.of(tarn.sql(statement.inPlace(), schema(), observer::remark));
  }
}
