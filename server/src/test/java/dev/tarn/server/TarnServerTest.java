package dev.tarn.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.FolderInUseException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TarnServerTest extends Served {
  private static final String CATALOGS = "/api/2.1/unity-catalog/catalogs";

  @Test
  void aTakenPortIsNamedAndTheFolderIsLetGo() {
    String port = Integer.toString(URI.create(server.url()).getPort());
    Settings settings =
        Settings.load(
            null, Map.of(), Map.of("data", folder.resolve("second").toString(), "port", port));

    assertThatThrownBy(() -> TarnServer.start(settings))
        .hasMessageContainingAll("Cannot listen on 127.0.0.1:" + port, "--port");
    try (TestServer second = new TestServer(settings.data())) {
      assertThat(second.ok("GET /api/health").text("/status")).isEqualTo("up");
    }
  }

  @Test
  void aFolderInUseNamesTheServerThatHasIt() {
    assertThatThrownBy(() -> new TestServer(folder.resolve("data")))
        .isInstanceOf(FolderInUseException.class)
        .hasMessageContaining(server.url());
  }

  @Test
  void webPagesFromElsewhereAreRefused() throws IOException {
    assertThat(
            server
                .call("POST " + CATALOGS, "{'name':'c'}", "Origin", "https://pages.example")
                .status())
        .isEqualTo(403);
    assertThat(raw("GET " + CATALOGS, "127.0.0.1.pages.example")).startsWith("HTTP/1.1 403");
    assertThat(raw("GET " + CATALOGS, "localhost:8090")).startsWith("HTTP/1.1 200");
    assertThat(server.call("POST " + CATALOGS, "{'name':'c'}", "Origin", server.url()).status())
        .isEqualTo(200);
  }

  @Test
  void malformedAndOversizedRequestsGetA4xxInTheirProtocolsEnvelope() throws IOException {
    assertThat(server.call("POST " + CATALOGS, " ".repeat(17 << 20)).status()).isEqualTo(413);
    assertThat(server.call("POST " + CATALOGS, "[".repeat(100_000)).text("/message"))
        .contains("nests deeper");
    assertThat(server.call("POST " + CATALOGS, "").text("/error_code"))
        .isEqualTo("INVALID_ARGUMENT");
    assertThat(server.call("POST " + CATALOGS, "{'name':'c'} x").status()).isEqualTo(400);
    assertThat(server.call("PUT " + CATALOGS).status()).isEqualTo(405);
    assertThat(server.call("GET " + CATALOGS + "/a/b").text("/error_code")).isEqualTo("NOT_FOUND");
    assertThat(server.call("GET /api/nothing").text("/code")).isEqualTo("1006");
    assertThat(server.call("GET /nothing").status()).isEqualTo(404);
    assertThat(raw("GET " + CATALOGS + "/%zz", "localhost"))
        .startsWith("HTTP/1.1 400")
        .contains("INVALID_ARGUMENT");
    assertThat(raw("GET " + CATALOGS + "?page_token=%", "localhost")).startsWith("HTTP/1.1 400");
  }

  @Test
  void curlsDefaultContentTypeAndATrailingSlashDoNoHarm() {
    TestServer.Answer answer =
        server.call(
            "POST " + CATALOGS + "/",
            "{'name':'c','comment':'100% a&b'}",
            "Content-Type",
            "application/x-www-form-urlencoded");

    assertThat(answer.text("/comment")).isEqualTo("100% a&b");
  }

  private String raw(String request, String host) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())) {
      socket
          .getOutputStream()
          .write(
              (request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
