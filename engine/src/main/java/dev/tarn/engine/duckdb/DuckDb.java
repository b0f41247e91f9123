package dev.tarn.engine.duckdb;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnavailableException;
import dev.tarn.engine.progress.Progress;
import dev.tarn.storage.StagingFolder;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An empty database for one piece of work, with a temporary folder. Both go when it closes. */
public final class DuckDb implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DuckDb.class);

  /** More rows than a stream computes ahead. */
  private static final String FIRST_BUFFER = " LIMIT 4000000";

  private static final long LOOK_MILLIS = 100;
  private static final Pattern PLAIN_PATH = Pattern.compile("/[\\w/.=%-]+\\.parquet");

  private final Instance instance;
  private final DuckDbPool pool;
  private final StagingFolder folder;
  private final Limits limits;
  private final DuckDBConnection connection;
  private final Set<Statement> streams = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private int names;

  /** A function in Java cannot be taken out of an instance again. */
  private boolean hasFunctions;

  private DuckDb(Instance instance, DuckDbPool pool) throws IOException, SQLException {
    this.instance = instance;
    this.pool = pool;
    this.limits = instance.limits();
    this.folder = instance.newFolder();
    this.connection = instance.connect();
  }

  /**
   * Loads DuckDB's native library, which takes a moment the first time. Some platforms have none.
   */
  public static void loadLibrary() throws Declined {
    try {
      Class.forName("org.duckdb.DuckDBNative");
    } catch (ClassNotFoundException | LinkageError e) {
      throw new Declined(e);
    }
  }

  /** For a load or an export. */
  public static DuckDb open() throws Declined {
    return open(Limits.forTransfers());
  }

  public static DuckDb open(Limits limits) throws Declined {
    return DuckDbPool.none().open(limits);
  }

  static DuckDb open(Instance instance, DuckDbPool pool) throws Declined {
    try {
      return new DuckDb(instance, pool);
    } catch (IOException | SQLException e) {
      instance.close();
      throw new Declined(e);
    }
  }

  /** A name that nothing in this database or its folder has. */
  public String newName() {
    return "n" + names++;
  }

  /** Where a temporary file may be made. */
  public Path newFile() {
    return folder.path().resolve(newName());
  }

  /**
   * Spares a sealed DuckDB the copying of a table whose files cannot be given hard links: they lie
   * on another file system, or are another user's.
   *
   * @throws Limits.FolderNeeded if the seal has to leave the table's folder open for that
   */
  public void expect(Path table) {
    if (!isSealed() || !Files.isDirectory(table, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try {
      Path real = table.toRealPath();
      if (!limits.folders().contains(real)
          && !(Files.isWritable(real)
              && Files.getFileStore(real).equals(Files.getFileStore(folder.path())))) {
        throw new Limits.FolderNeeded(real);
      }
    } catch (IOException e) {
      LOG.debug("Cannot tell on which file system {} lies", table, e);
    }
  }

  /** A file under a name that DuckDB takes as it is: it reads patterns and codecs into paths. */
  Path plainName(Path file) throws Declined {
    // Thousands of links take a noticeable time to make and to delete.
    if (!isSealed() && PLAIN_PATH.matcher(file.toString()).matches()) {
      return file;
    }
    try {
      return isSealed() ? admit(file) : Files.createSymbolicLink(newFile(), file.toAbsolutePath());
    } catch (IOException e) {
      throw new Declined(e);
    }
  }

  /**
   * The seal sees through a symbolic link. A hard link takes the same disk, and else it is a copy.
   */
  private Path admit(Path file) throws IOException {
    Path real = file.toRealPath();
    if (limits.folders().stream().anyMatch(real::startsWith)) {
      return Files.createSymbolicLink(newFile(), real);
    }
    try {
      return Files.createLink(newFile(), real);
    } catch (FileSystemException e) {
      LOG.debug("Copying {}, which cannot be linked", real, e);
      return Files.copy(real, newFile());
    }
  }

  /** Whether its work may take more than one core. */
  boolean hasThreads() {
    return limits.threads() > 1;
  }

  /** Whether it is shut off from the machine's files. */
  boolean isSealed() {
    return limits.sealed();
  }

  /** Starts a count that queries can add to. */
  public Counter newCounter() throws Declined {
    Counter counter = new Counter(newFunctionName());
    try {
      counter.register(connection);
    } catch (SQLException e) {
      throw new Declined(e);
    }
    return counter;
  }

  /** Lets queries put a text to a test in Java, and gives the name of the function that does. */
  public String newTest(Predicate<String> test) throws Declined {
    String name = newFunctionName();
    try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName(name)
          .withParameter(String.class)
          .withReturnType(Boolean.class)
          .withFunction((@Nullable String text) -> text != null && test.test(text))
          .register(connection);
    } catch (SQLException e) {
      throw new Declined(e);
    }
    return name;
  }

  /**
   * Lets a query hand values to Java, and gives the name of the function that does. The sink gets
   * no nulls, and one thread at a time.
   *
   * @param type {@code Long}, {@code Double} or {@code String}
   */
  public String newSink(Class<?> type, Consumer<Object> sink) throws Declined {
    String name = newFunctionName();
    try {
      new Sink(type, sink).register(name, connection);
    } catch (SQLException e) {
      throw new Declined(e);
    }
    return name;
  }

  private String newFunctionName() {
    hasFunctions = true;
    return newName();
  }

  /** Takes what is wanted from a row of a result. */
  public interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Turns these off, and all others on. */
  public void disableOptimizers(List<String> optimizers) throws Declined {
    run("SET disabled_optimizers = " + Sql.literal(String.join(",", optimizers)));
  }

  /** Runs statements that are quick and have no result. */
  public void run(String sql) throws Declined {
    try {
      Instance.execute(connection, sql);
    } catch (SQLException e) {
      throw new Declined(e);
    }
  }

  /** Runs a statement with a small result. It stops if {@code progress} throws. */
  public <T> List<T> run(String sql, Progress progress, Reader<T> reader) throws Declined {
    LOG.debug("Running {}", sql);
    try (DuckDBPreparedStatement statement = connection.prepare(sql)) {
      return await(statement, () -> rows(statement, reader), progress);
    } catch (SQLException e) {
      throw new Declined(e);
    }
  }

  /** Starts a query whose rows are computed as they are read, until anything else is run. */
  public ResultSet stream(String sql, Progress progress) throws Declined {
    LOG.debug("Running {}", sql);
    run("SET jdbc_stream_results = true");
    try {
      DuckDBPreparedStatement statement = connection.prepare(sql);
      streams.add(statement);
      return await(statement, statement::executeQuery, progress);
    } catch (SQLException e) {
      throw new Declined(e);
    } catch (Declined e) {
      // That is all that driver 2.0.0.1 tells of a stream which fails before its first row.
      if (String.valueOf(e.getMessage()).endsWith("Invalid result set")) {
        progress.advance(0, 0);
        run("SET jdbc_stream_results = false");
        var unused = run(sql + FIRST_BUFFER, progress, row -> true);
      }
      throw e;
    }
  }

  /** Makes a {@link #stream} fail soon. Any thread may call it. */
  public void interrupt() {
    for (Statement stream : streams) {
      try {
        stream.cancel();
      } catch (SQLException e) {
        LOG.debug("Could not stop a query, which has probably ended", e);
      }
    }
  }

  private static <T> T await(DuckDBPreparedStatement statement, Callable<T> work, Progress progress)
      throws SQLException, Declined {
    FutureTask<T> query = new FutureTask<>(work);
    new Thread(query, "tarn-duckdb").start();
    try {
      while (!ends(query)) {
        progress.advance(0, Math.max(0, statement.getQueryProgress().getPercentage() / 100));
      }
      return query.get();
    } catch (ExecutionException e) {
      throw new Declined(requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("The work was interrupted.", e);
    } finally {
      // A query that has not begun yet would miss a single request to stop.
      while (!query.isDone()) {
        statement.cancel();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(LOOK_MILLIS));
      }
    }
  }

  static boolean ends(Future<?> query) throws ExecutionException, InterruptedException {
    try {
      query.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  private static <T> List<T> rows(PreparedStatement statement, Reader<T> reader)
      throws SQLException {
    List<T> rows = new ArrayList<>();
    if (!statement.execute()) {
      return rows;
    }
    try (ResultSet result = statement.getResultSet()) {
      while (result.next()) {
        rows.add(reader.read(result));
      }
    }
    return rows;
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    boolean reusable = !hasFunctions;
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("Could not close DuckDB", e);
      reusable = false;
    }
    folder.close();
    if (reusable && !Files.exists(folder.path())) {
      pool.release(instance);
    } else {
      instance.close();
    }
  }
}
