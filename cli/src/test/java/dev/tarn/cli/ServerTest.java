package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.server.Settings;
import dev.tarn.server.TarnServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerTest {
  @TempDir Path folder;
  private TarnServer server;
  private Shell shell;

  @BeforeEach
  void startServer() {
    Map<String, String> flags = Map.of("data", folder.resolve("served").toString(), "port", "0");
    server = TarnServer.start(Settings.load(null, Map.of(), flags));
    shell = new Shell(folder);
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void rowsAreLoadedAndReadWithTheCatalogOnAServer() {
    shell.export("TARN_SERVER", server.url());
    shell.pipe("id\n1\n", "table create main.default.t --from -").succeeded();
    shell.pipe("id\n2\n", "table write main.default.t --from -").succeeded();

    assertThat(shell.rows("main.default.t")).containsExactlyInAnyOrder("{\"id\":1}", "{\"id\":2}");
    assertThat(folder.resolve("data")).doesNotExist();
  }

  @Test
  void aFolderThatAServerHoldsIsReachedThroughIt() {
    shell.ok("catalog create shop --data served");
    assertThat(shell.ok("catalog list --server " + server.url())).contains("shop");
  }

  @Test
  void theDataFlagWinsOverTheServerVariable() {
    shell.export("TARN_SERVER", server.url()).ok("catalog create shop");
    shell.run("catalog get shop --data local").failed("shop");
  }

  @Test
  void serveExplainsATakenPortAndAFolderInUse() {
    String port = Integer.toString(URI.create(server.url()).getPort());
    shell.run("serve --port " + port).failed(port);
    shell.run("serve --set port=0 --data " + folder.resolve("served")).failed("in use");
  }
}
