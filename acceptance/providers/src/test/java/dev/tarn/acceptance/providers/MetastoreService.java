package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;

/** A Hive metastore on Derby, of the major version in the property {@code tarn.metastore}. */
final class MetastoreService extends JavaService {
  static final int VERSION = Integer.getInteger("tarn.metastore");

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

  private final String database = "jdbc:derby:" + folder.resolve("derby");

  MetastoreService() {
    super("metastore-" + VERSION);
  }

  String uri() {
    return "thrift://" + address();
  }

  HiveMetaStoreClient client() {
    return client(uri());
  }

  static HiveMetaStoreClient client(String uri) {
    HiveConf settings = new HiveConf();
    settings.set("hive.metastore.uris", uri);
    return SharedServers.unchecked(() -> new HiveMetaStoreClient(settings));
  }

  @Override
  void launch() throws Exception {
    if (!Files.exists(folder.resolve("derby"))) {
      createSchema();
    }
    serve(
        List.of(
            "-Djavax.jdo.option.ConnectionURL=" + database,
            "-Dhive.metastore.warehouse.dir=" + folder.resolve("managed"),
            "-Dmetastore.warehouse.external.dir=" + folder.resolve("external"),
            "-Ddatanucleus.connectionPoolingType=HikariCP",
            "-Dhive.metastore.expression.proxy=" + PACKAGE + "DefaultPartitionExpressionProxy",
            "-Dmetastore.task.threads.always=" + PACKAGE + "events.EventCleanerTask",
            "-Dmetastore.task.threads.remote=" + PACKAGE + "events.EventCleanerTask",
            "-Dmetastore.thrift.bind.host=127.0.0.1",
            VERSION == 4
                ? PACKAGE + "HiveMetaStore"
                : "dev.tarn.acceptance.metastore.LoopbackMetastore",
            "-p",
            Integer.toString(port)));
  }

  /** Runs Hive's scripts with the metastore's own Derby. */
  private void createSchema() throws Exception {
    String script = "";
    for (String name : SCRIPTS.get(VERSION)) {
      script += Files.readString(built("metastore-4").resolve("scripts/" + name + ".derby.sql"));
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
      try (Connection connection = derby.connect(database + ";create=true", new Properties());
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(false);
        for (String sql : script.replaceAll("--.*", "").split(";", -1)) {
          if (!sql.isBlank()) {
            statement.execute(sql);
          }
        }
        connection.commit();
      }
      // This is how Derby says that it has shut down.
      assertThatThrownBy(() -> derby.connect("jdbc:derby:;shutdown=true", new Properties()))
          .isInstanceOf(SQLException.class);
    }
  }
}
