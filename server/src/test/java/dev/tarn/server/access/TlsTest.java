package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.api.ServerOptions;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.server.TestServer;
import dev.tarn.server.protocol.hive.HiveClients;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  private static final String PASSWORD = "not-a-secret";

  @TempDir Path folder;

  @Test
  void aClientThatTrustsTheCertificateIsServedAndPlainHttpIsNot() throws Exception {
    Path file = folder.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-alias",
                "tarn",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-ext",
                "san=dns:localhost",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD)
            .redirectErrorStream(true)
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    String certificate = pem("CERTIFICATE", keys.getCertificate("tarn").getEncoded());
    String key = pem("PRIVATE KEY", keys.getKey("tarn", PASSWORD.toCharArray()).getEncoded());
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(keys);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    HttpClient http = HttpClient.newBuilder().sslContext(tls).build();

    assertThatThrownBy(
            () ->
                new TestServer(
                    folder.resolve("data"), Map.of("tls-cert", key, "tls-key", certificate)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("must be PEM");
    try (TestServer server =
        new TestServer(
            folder.resolve("data"),
            Map.of("tls-cert", certificate, "tls-key", key, "auth", "true", "hive-port", "0"))) {
      assertThat(server.url()).startsWith("https://localhost:");
      assertThat(
              http.send(
                      HttpRequest.newBuilder(URI.create(server.url() + "/api/health")).build(),
                      HttpResponse.BodyHandlers.ofString())
                  .body())
          .contains("up");
      assertThatThrownBy(
              () ->
                  Tarn.connect(
                          ServerOptions.of(server.url().replace("https", "http")).withRetries(0))
                      .metalakes()
                      .load("default"))
          .isInstanceOf(UnavailableException.class);
      assertARevocationBindsAnOpenHiveConnection(server, tls, http);
    }
  }

  private static void assertARevocationBindsAnOpenHiveConnection(
      TestServer server, SSLContext tls, HttpClient http) throws Exception {
    assertThatThrownBy(() -> HiveClients.connect(server.hivePort()).get_all_databases())
        .isInstanceOf(TTransportException.class);
    try (Socket socket = tls.getSocketFactory().createSocket("localhost", server.hivePort())) {
      ThriftHiveMetastore.Client hive = HiveClients.signIn(socket, server.token());
      assertThat(hive.get_all_databases()).containsExactly("default");

      String tokens = server.url() + "/api/tarn/v1/tokens";
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(tokens))
              .header("Authorization", "Bearer " + server.token());
      String id =
          new ObjectMapper()
              .readTree(http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body())
              .at("/items/0/id")
              .asText();
      request
          .uri(URI.create(tokens + "/" + id + "/revoke"))
          .header("Content-Type", "application/json")
          .POST(HttpRequest.BodyPublishers.ofString("{}"));
      assertThat(http.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode())
          .isLessThan(300);

      assertThatThrownBy(hive::get_all_databases).hasMessageContaining("Permission denied");
    }
  }

  private String pem(String type, byte[] content) throws IOException {
    return Files.writeString(
            folder.resolve(type + ".pem"),
            "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(type, Base64.getMimeEncoder().encodeToString(content)))
        .toString();
  }
}
