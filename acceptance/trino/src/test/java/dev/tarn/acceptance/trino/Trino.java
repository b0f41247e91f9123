package dev.tarn.acceptance.trino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.acceptance.Daemon;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A Trino of one node, with some catalogs, of which {@code sales} is the default. */
final class Trino implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String url;
  private final Daemon daemon;

  /** {@code TRINO_JAVA_HOME} must name a JDK of version 24 or later. */
  Trino(Shell shell, Path folder, Map<String, String> catalogs) throws IOException {
    int port = Daemon.freePort();
    url = "http://127.0.0.1:" + port;
    shell.export("ARCHIVE", System.getProperty("trino.archive"));
    shell
        .run(
            "mkdir -p trino plugin etc/catalog && tar xzf \"$ARCHIVE\" -C trino --strip-components 1 && mv trino/plugin/iceberg trino/plugin/hive trino/plugin/delta-lake plugin")
        .succeeded();
    Files.writeString(
        folder.resolve("etc/config.properties"),
        """
        coordinator=true
        node.environment=test
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        http-server.http.port=%s
        discovery.uri=%s
        plugin.dir=plugin
        """
            .formatted(port, url));
    for (Map.Entry<String, String> catalog : catalogs.entrySet()) {
      Files.writeString(
          folder.resolve("etc/catalog/" + catalog.getKey() + ".properties"), catalog.getValue());
    }
    daemon =
        shell.daemon(
            "exec \"${TRINO_JAVA_HOME:?}/bin/java\" -Xmx2g -XX:TieredStopAtLevel=1 -Djdk.attach.allowAttachSelf=true"
                + " -Dconfig=etc/config.properties -cp 'trino/lib/*' io.trino.server.TrinoServer 2>&1",
            "SERVER STARTED");
  }

  /** Runs statements that are separated by semicolons, and gives the last one's rows as JSON. */
  List<String> run(String statements) throws IOException, InterruptedException {
    List<String> rows = new ArrayList<>();
    for (String statement : statements.split(";", -1)) {
      rows.clear();
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url + "/v1/statement"))
              .POST(HttpRequest.BodyPublishers.ofString(statement));
      while (request != null) {
        request.headers(
            "X-Trino-User", "ann", "X-Trino-Catalog", "sales", "X-Trino-Schema", "shop");
        JsonNode answer =
            new ObjectMapper()
                .readTree(http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body());
        if (answer.has("error")) {
          throw new IOException(
              statement + ": " + answer.path("error").findValuesAsText("message"));
        }
        answer.path("data").forEach(row -> rows.add(row.toString()));
        request =
            answer.has("nextUri")
                ? HttpRequest.newBuilder(URI.create(answer.path("nextUri").asText()))
                : null;
      }
    }
    return rows;
  }

  @Override
  public void close() {
    daemon.close();
  }
}
