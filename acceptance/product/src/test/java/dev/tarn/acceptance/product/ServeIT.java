package dev.tarn.acceptance.product;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ServeIT {
  private Shell shell;

  @BeforeEach
  void openShell(@TempDir Path folder) {
    shell = new Shell(folder);
  }

  @Test
  void sigtermDuringWritesEndsQuietlyAndKeepsAllThatWasAcknowledged() {
    Set<String> acknowledged;
    try (Server server = shell.serve()) {
      Writers writers = Writers.start(server);
      assertThat(server.stop().succeeded().err()).isEmpty();
      acknowledged = writers.acknowledged();
    }

    assertThat(shell.data()).isDirectoryNotContaining("glob:**/{server.url,*-wal}");
    try (Server server = shell.serve()) {
      assertThat(Catalogs.names(server)).containsAll(acknowledged);
    }
  }

  @Test
  void sigkillDuringWritesLosesNothingThatWasAcknowledged() {
    Set<String> acknowledged = new HashSet<>();
    for (int crash = 0; crash < 3; crash++) {
      try (Server server = shell.serve()) {
        Writers writers = Writers.start(server);
        server.kill();
        acknowledged.addAll(writers.acknowledged());
      }
    }

    try (Server server = shell.serve()) {
      assertThat(Catalogs.names(server)).containsAll(acknowledged);
    }
  }

  @Test
  void aCommandDoesNotTurnToTheAddressThatAKilledServerLeft() {
    try (Server server = shell.serve()) {
      assertThat(Catalogs.create(server, "shop", "").status()).isEqualTo(200);
    }

    assertThat(shell.data().resolve("server.url")).exists();
    assertThat(shell.run("tarn catalog list").succeeded().out()).contains("shop");
  }

  @Test
  void aTakenPortIsNamedWithTheWayOut() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      shell.run("tarn serve --port " + port).failed("127.0.0.1:" + port, "--port");
    }
  }

  @Test
  void aSecondServerOnAFolderIsToldOfTheFirstWhichGoesOn() {
    try (Server first = shell.serve()) {
      shell.run("tarn serve").failed("in use", first.url());

      assertThat(Catalogs.create(first, "shop", "").status()).isEqualTo(200);
    }
  }

  /** A fault in native code would take the catalog down with it. */
  @Test
  void neitherALargeUploadNorItsPreviewLoadsDuckDb() throws Exception {
    Path classes = shell.data().resolveSibling("classes.log");
    String form =
        """
        --edge\r
        Content-Disposition: form-data; name="format"\r
        \r
        delta\r
        --edge\r
        Content-Disposition: form-data; name="name"\r
        \r
        t\r
        --edge\r
        Content-Disposition: form-data; name="step"\r
        \r
        create\r
        --edge\r
        Content-Disposition: form-data; name="file"; filename="rows.csv"\r
        \r
        id,note
        %s\r
        --edge--\r
        """
            .formatted(
                new Random(1).longs(120_000).mapToObj(id -> id + ",marmot\n").collect(joining()));

    try (Server server =
        shell.serve(
            "TARN_JAVA_OPTS=\"$TARN_JAVA_OPTS -Xlog:class+load:file=classes.log\" exec tarn serve")) {
      HttpRequest upload =
          HttpRequest.newBuilder(
                  URI.create(server.url() + "/ui/schema/default.main.default/upload"))
              .header("Origin", server.url())
              .header("Content-Type", "multipart/form-data; boundary=edge")
              .POST(HttpRequest.BodyPublishers.ofString(form))
              .build();
      assertThat(
              HttpClient.newHttpClient().send(upload, HttpResponse.BodyHandlers.ofString()).body())
          .isEmpty();
      assertThat(server.get("/ui/table/default.main.default.t/rows").body()).contains("marmot");
      server.stop();
    }

    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("dev.tarn.engine.Loader"))
        .noneMatch(line -> line.contains("org.duckdb.DuckDBNative"));
  }
}
