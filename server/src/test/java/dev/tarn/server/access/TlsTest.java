package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.ServerOptions;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.server.TestServer;
import java.io.IOException;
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
        new TestServer(folder.resolve("data"), Map.of("tls-cert", certificate, "tls-key", key))) {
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
