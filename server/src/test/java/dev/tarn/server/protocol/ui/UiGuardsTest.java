package dev.tarn.server.protocol.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.output.WorkbookFile;
import dev.tarn.server.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What keeps other sites, and other doors, away from the web UI. */
class UiGuardsTest {
  private static final String NEW_SCHEMA = "POST /ui/catalog/default.main/new-schema";

  @TempDir Path data;

  @Test
  void aFormFromElsewhereChangesNothingEvenWithAuthenticationOff() {
    try (TestServer server = new TestServer(data)) {
      assertThat(server.send(NEW_SCHEMA, "name=a").status()).isEqualTo(403);
      assertThat(server.send(NEW_SCHEMA, "name=b", "Origin", "http://127.0.0.1:1").status())
          .isEqualTo(403);
      assertThat(server.send(NEW_SCHEMA, "name=c", "Origin", "null").status()).isEqualTo(403);
      assertThat(
              server
                  .send(NEW_SCHEMA, "name=d", "Origin", server.url(), "Sec-Fetch-Site", "same-site")
                  .status())
          .isEqualTo(403);
      assertThat(server.browse(NEW_SCHEMA, Map.of("name", "own")).status()).isEqualTo(303);

      assertThat(server.tarn().catalog("main").listDatabases()).containsExactly("default", "own");
    }
  }

  @Test
  void theCookieHoldsADerivedTokenThatOnlyTheUiTakesUntilSignOut() {
    try (TestServer admin = new TestServer(data, Map.of("auth", "true"))) {
      TestServer nobody = admin.as(null);
      TestServer.Answer answer =
          nobody.browse(
              "POST /ui/sign-in", Map.of("token", admin.token(), "next", "//localhost:1/ui/x"));
      String cookie = answer.headers().firstValue("Set-Cookie").orElseThrow();
      TestServer signedIn = admin.as(cookie.replaceFirst("tarn_session=([^;]+).*", "$1"));

      assertThat(answer.headers().firstValue("Location")).contains("/");
      assertThat(cookie).contains("HttpOnly", "SameSite=Lax").doesNotContain(admin.token());
      assertThat(signedIn.page("/ui/catalog/default.main?tab=connect"))
          .contains("YOUR_TOKEN", admin.url() + "/iceberg")
          .doesNotContain(signedIn.token());
      assertThat(signedIn.browse("GET /api/metalakes", Map.of()).status()).isEqualTo(401);

      signedIn.browse("POST /ui/sign-out", Map.of());
      assertThat(signedIn.page("/")).contains("<h1>Sign in</h1>");
    }
  }

  @Test
  void pagesHaveAStrictPolicyAndLeaveOtherPathsToTheProtocols() {
    try (TestServer server = new TestServer(data)) {
      assertThat(server.call("GET /").headers().firstValue("Content-Security-Policy").orElseThrow())
          .contains("default-src 'none'")
          .doesNotContain("unsafe");
      for (String path : List.of("/nothing", "/api/nothing", "/iceberg/v1/a/b/c", "/paimon/v9")) {
        TestServer.Answer answer = server.call("GET " + path);
        assertThat(answer.status()).as(path).isEqualTo(404);
        assertThat(answer.json().isObject()).as(path).isTrue();
      }
    }
  }

  @Test
  void aMistypedAddressIsNeverTheServersFault() {
    try (TestServer server = new TestServer(data)) {
      for (String path :
          List.of(
              "/ui",
              "/ui/table/a",
              "/ui/user/default.x",
              "/ui/schema/default..x",
              "/ui/table/default.main.default.none",
              "/ui/schema/default.main.default/rows",
              "/ui/search?q=%2B",
              "/ui/assets/..%2FHtml.class",
              "/ui/metalake/default/new-catalog?provider=x")) {
        assertThat(server.call("GET " + path).status()).as(path).isIn(400, 404);
      }
      assertThat(
              server
                  .send(
                      "POST /ui/schema/default.main.default/upload",
                      "--x",
                      "Origin",
                      server.url(),
                      "Content-Type",
                      "multipart/form-data")
                  .status())
          .isEqualTo(400);
    }
  }

  @Test
  void aSmallUploadThatUnpacksIntoMoreThanTheServerCanHoldIsRefused() throws IOException {
    try (TestServer server = new TestServer(data)) {
      assertThat(uploadGzipped(server, "a\n" + "x".repeat(3_000_000)))
          .contains("longer than 2 million characters");
      assertThat(uploadGzipped(server, "a,".repeat(20_000) + "a\n")).contains("over 10000 fields");
      assertThat(uploadGzipped(server, "a,b\n" + "1,2\n".repeat(1000)))
          .contains("Inferred columns");
    }
  }

  @Test
  void aParquetFileIsJudgedByWhatItsPagesUnpackTo() throws IOException {
    Path file = data.resolve("rows.parquet");
    ParquetFiles.load()
        .write(file, List.of(Column.of("a", Type.STRING)), List.of(Row.of("x")).iterator());
    byte[] honest = Files.readAllBytes(file);
    // The first page claims the largest size there is, as a page of one repeated letter could.
    InputStream rest = new ByteArrayInputStream(honest, 4, honest.length - 4);
    ByteArrayOutputStream swollen = new ByteArrayOutputStream();
    swollen.write(honest, 0, 4);
    Util.writePageHeader(
        Util.readPageHeader(rest).setUncompressed_page_size(Integer.MAX_VALUE), swollen);
    rest.transferTo(swollen);

    try (TestServer server = new TestServer(data.resolve("data"))) {
      assertThat(uploadGzipped(server, honest)).contains("Inferred columns");
      assertThat(uploadGzipped(server, swollen.toByteArray())).contains("too much of this server");
    }
  }

  private static String uploadGzipped(TestServer server, String content) throws IOException {
    return uploadGzipped(server, content.getBytes(UTF_8));
  }

  @Test
  void aWorkbookIsJudgedByWhatItUnpacksTo() throws IOException {
    Path file = data.resolve("rows.xlsx");
    WorkbookFile.write(file, List.of(Column.of("a", Type.INT)), List.of(Row.of(1)).iterator());
    ByteArrayOutputStream swollen = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(swollen)) {
      zip.setLevel(1);
      zip.putNextEntry(new ZipEntry("xl/workbook.xml"));
      for (int i = 0; i <= 256; i++) {
        zip.write(new byte[1 << 20]);
      }
    }

    try (TestServer server = new TestServer(data.resolve("data"))) {
      byte[] honest = Files.readAllBytes(file);
      assertThat(upload(server, honest, "sheet", "Sheet1")).contains("Inferred columns", "LONG");
      assertThat(upload(server, honest, "sheet", "Other")).contains("has no sheet");
      assertThat(upload(server, swollen.toByteArray(), "sheet", ""))
          .contains("too much of this server");
    }
  }

  @Test
  void anUploadThatIsNotUtf8NeedsItsEncoding() throws IOException {
    byte[] polish = "city\nŁask\n".getBytes(Charset.forName("windows-1250"));
    try (TestServer server = new TestServer(data)) {
      assertThat(upload(server, polish, "encoding", "")).contains("Line 2 ", "not UTF-8");
      assertThat(upload(server, polish, "encoding", "windows-1250")).contains("Łask");
    }
  }

  private static String uploadGzipped(TestServer server, byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream packed = new GZIPOutputStream(bytes)) {
      packed.write(content);
    }
    return upload(server, bytes.toByteArray(), "options", "");
  }

  private static String upload(TestServer server, byte[] content, String field, String value) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    body.writeBytes(
        """
        --edge\r
        Content-Disposition: form-data; name="format"\r
        \r
        delta\r
        --edge\r
        Content-Disposition: form-data; name="%s"\r
        \r
        %s\r
        --edge\r
        Content-Disposition: form-data; name="file"; filename="rows"\r
        Content-Type: application/octet-stream\r
        \r
        """
            .formatted(field, value)
            .getBytes(UTF_8));
    body.writeBytes(content);
    body.writeBytes("\r\n--edge--\r\n".getBytes(UTF_8));
    return HttpClient.newHttpClient()
        .sendAsync(
            HttpRequest.newBuilder(
                    URI.create(server.url() + "/ui/schema/default.main.default/upload"))
                .header("Origin", server.url())
                .header("Content-Type", "multipart/form-data; boundary=edge")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body.toByteArray()))
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .join()
        .body();
  }
}
