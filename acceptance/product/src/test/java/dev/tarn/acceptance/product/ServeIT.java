package dev.tarn.acceptance.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
}
