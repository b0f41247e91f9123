package dev.tarn.engine.duckdb;

import static java.util.stream.Collectors.joining;

import dev.tarn.storage.StagingFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running DuckDB with its threads and its memory, which serves one {@link DuckDb} at a time. */
final class Instance implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Instance.class);

  /** Work is done in the database {@code memory}, which can go only while another is in use. */
  private static final String START =
      """
      SET GLOBAL TimeZone = 'UTC';
      SET GLOBAL enable_geoparquet_conversion = false;
      ATTACH ':memory:' AS idle;
      USE idle
      """;

  /** Neither list can grow afterwards. The settings that stay open are those that Tarn changes. */
  private static final String SEAL =
      """
      SET allowed_directories = [%s];
      SET allowed_configs = ['disabled_optimizers', 'errors_as_json', 'jdbc_stream_results',
        'enable_progress_bar', 'enable_progress_bar_print', 'progress_bar_time'];
      SET allow_persistent_secrets = false;
      SET allow_community_extensions = false;
      SET enable_external_access = false;
      SET lock_configuration = true
      """;

  private static final String CONNECT =
      """
      USE memory;
      SET enable_progress_bar = true;
      SET enable_progress_bar_print = false;
      SET progress_bar_time = 0
      """;

  private static final String CLEAR =
      "DETACH memory; ATTACH ':memory:' AS memory; SET disabled_optimizers = ''";

  private final Limits limits;
  private final StagingFolder folder;
  private final DuckDBConnection root;

  private Instance(Limits limits, StagingFolder folder, DuckDBConnection root) {
    this.limits = limits;
    this.folder = folder;
    this.root = root;
  }

  static Instance start(Limits limits) throws Declined {
    StagingFolder folder = null;
    try {
      folder = new StagingFolder(Files.createTempDirectory("tarn-"));
      return new Instance(limits, folder, start(folder.path(), limits));
    } catch (IOException | SQLException | LinkageError e) {
      if (folder != null) {
        folder.close();
      }
      throw new Declined(e);
    }
  }

  private static DuckDBConnection start(Path folder, Limits limits) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("threads", Integer.toString(limits.threads()));
    if (limits.memoryBytes() != null) {
      settings.setProperty("memory_limit", limits.memoryBytes() + "B");
    }
    if (limits.spillBytes() != null) {
      settings.setProperty("max_temp_directory_size", limits.spillBytes() + "B");
    }
    settings.setProperty("temp_directory", folder.resolve("spill").toString());
    // Each file is read once.
    settings.setProperty("enable_external_file_cache", "false");
    String setUp = START;
    if (limits.sealed()) {
      Stream<Path> open = Stream.concat(Stream.of(folder), limits.folders().stream());
      setUp += ";" + SEAL.formatted(open.map(Sql::literal).collect(joining(", ")));
    }
    return after(setUp, (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings));
  }

  Limits limits() {
    return limits;
  }

  /** A folder within the seal. */
  StagingFolder newFolder() throws IOException {
    return new StagingFolder(Files.createTempDirectory(folder.path(), ""));
  }

  DuckDBConnection connect() throws SQLException {
    return after(CONNECT, root.duplicate());
  }

  /** Drops all that a closed connection has made. False if the instance is past further use. */
  boolean clear() {
    try {
      execute(root, CLEAR);
      return true;
    } catch (SQLException e) {
      LOG.debug("Could not clear DuckDB", e);
      return false;
    }
  }

  @Override
  public void close() {
    try {
      root.close();
    } catch (SQLException e) {
      LOG.debug("Could not close DuckDB", e);
    }
    folder.close();
  }

  private static DuckDBConnection after(String sql, DuckDBConnection connection)
      throws SQLException {
    try {
      execute(connection, sql);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
