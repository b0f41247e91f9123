package dev.tarn.acceptance;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * How to run a real Hive Metastore on Derby.
 *
 * @param checkout in which {@code acceptance/services} has been built
 * @param version 4, 3 or 2
 * @param folder takes its database and its warehouses
 */
public record MetastoreProgram(Path checkout, int version, Path folder) {
  private static final Map<Integer, List<String>> SCRIPTS =
      Map.of(
          4, List.of("hive-schema-4.0.0"),
          3, List.of("hive-schema-3.1.0"),
          2,
              List.of(
                  "hive-schema-1.2.0",
                  "upgrade-1.2.0-to-2.0.0",
                  "upgrade-2.0.0-to-2.1.0",
                  "upgrade-2.1.0-to-2.2.0",
                  "upgrade-2.2.0-to-2.3.0"));
  private static final String PACKAGE = "org.apache.hadoop.hive.metastore.";

  /**
   * For the benchmark. It runs version 4 from the current checkout, in a folder and on a port,
   * prints a line when that is ready, and ends it when standard input ends.
   */
  public static void main(String[] arguments) throws IOException {
    MetastoreProgram program =
        new MetastoreProgram(Path.of("").toAbsolutePath(), 4, Path.of(arguments[0]));
    try (Daemon running = program.start(Integer.parseInt(arguments[1]), "-Xmx2g")) {
      System.out.println("Listening");
      System.in.readAllBytes();
    }
  }

  /** Starts it with some of Java's flags, and returns once it listens on a port of loopback. */
  public Daemon start(int port, String... flags) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(flags));
    command.addAll(
        List.of(
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Djava.net.preferIPv4Stack=true",
            "-cp",
            classPath()));
    command.addAll(arguments(port));
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Daemon running = () -> process.destroyForcibly().onExit().join();
    if (!Patience.await(Duration.ofMillis(100), () -> listens(port) || !process.isAlive())
        || !process.isAlive()) {
      running.close();
      throw new IOException("The metastore did not start: " + Files.readString(log));
    }
    return running;
  }

  /** What follows its class path on Java's command line. The database is made if it is missing. */
  public List<String> arguments(int port) throws IOException {
    try {
      if (!Files.exists(folder.resolve("derby"))) {
        createSchema();
      }
    } catch (SQLException | ReflectiveOperationException e) {
      throw new IOException("The metastore's database could not be made", e);
    }
    return List.of(
        "-Djavax.jdo.option.ConnectionURL=" + database(),
        "-Dhive.metastore.warehouse.dir=" + folder.resolve("managed"),
        "-Dmetastore.warehouse.external.dir=" + folder.resolve("external"),
        "-Ddatanucleus.connectionPoolingType=HikariCP",
        "-Dhive.metastore.expression.proxy=" + PACKAGE + "DefaultPartitionExpressionProxy",
        "-Dmetastore.task.threads.always=" + PACKAGE + "events.EventCleanerTask",
        "-Dmetastore.task.threads.remote=" + PACKAGE + "events.EventCleanerTask",
        "-Dmetastore.thrift.bind.host=127.0.0.1",
        version == 4
            ? PACKAGE + "HiveMetaStore"
            : "dev.tarn.acceptance.metastore.LoopbackMetastore",
        "-p",
        Integer.toString(port));
  }

  /** Runs Hive's scripts with the metastore's own Derby. */
  private void createSchema() throws IOException, SQLException, ReflectiveOperationException {
    String script = "";
    for (String name : requireNonNull(SCRIPTS.get(version))) {
      script += Files.readString(built(4).resolve("scripts/" + name + ".derby.sql"));
    }
    List<URL> jars = new ArrayList<>();
    for (String jar : classPath().split(File.pathSeparator, -1)) {
      jars.add(Path.of(jar).toUri().toURL());
    }
    System.setProperty("derby.stream.error.file", folder.resolve("derby.log").toString());
    try (URLClassLoader loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Driver derby =
          loader
              .loadClass("org.apache.derby.jdbc.EmbeddedDriver")
              .asSubclass(Driver.class)
              .getConstructor()
              .newInstance();
      try (Connection connection = derby.connect(database() + ";create=true", new Properties());
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(false);
        for (String sql : script.replaceAll("--.*", "").split(";", -1)) {
          if (!sql.isBlank()) {
            statement.execute(sql);
          }
        }
        connection.commit();
      }
      try {
        derby.connect("jdbc:derby:;shutdown=true", new Properties()).close();
      } catch (SQLException e) {
        // This is how Derby says that it has shut down.
        if (!"XJ015".equals(e.getSQLState())) {
          throw e;
        }
      }
    }
  }

  private String database() {
    return "jdbc:derby:" + folder.resolve("derby");
  }

  private String classPath() throws IOException {
    return Files.readString(built(version).resolve("class-path")).strip()
        + File.pathSeparator
        + built(version).resolve("classes");
  }

  private Path built(int major) {
    return checkout.resolve("acceptance/services/metastore-" + major + "/target");
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }
}
