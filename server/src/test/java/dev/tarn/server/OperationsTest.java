package dev.tarn.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.api.Change;
import dev.tarn.api.Tarn;
import dev.tarn.api.activity.Event;
import dev.tarn.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperationsTest {
  private static final String TABLES = "/iceberg/v1/main/namespaces/default/tables";

  @TempDir Path folder;

  @Test
  void metricsCountByProtocolAndOperationAndNameNoObject() {
    try (TestServer server = new TestServer(folder)) {
      server.ok("GET /metrics");
      IntStream.range(0, 3).forEach(i -> server.ok("GET " + TABLES));
      server.call("GET " + TABLES + "/secret_plans");

      assertThat(server.ok("GET /metrics").json().asText())
          .contains(
              "tarn_requests_seconds_count{operation=\"GET /v1/:prefix/namespaces/:namespace/tables\",protocol=\"iceberg\",status=\"200\"} 3")
          .contains(
              "tables/:table\",protocol=\"iceberg\",status=\"404\"} 1",
              "tarn_workers_waiting",
              "jvm_memory_used_bytes")
          .doesNotContain("secret_plans");
    }
  }

  @Test
  void theAccessLogHasEachRequestsIdAndUserAndNoToken() throws IOException {
    Path log = folder.resolve("access.log");
    String made;
    String token;
    try (TestServer server =
        new TestServer(
            folder.resolve("data"), Map.of("auth", "true", "access-log", log.toString()))) {
      token = server.token();
      server.call("GET " + TABLES + "?token=" + token, "", "X-Request-Id", "trace-7");
      made =
          server.as(null).call("GET " + TABLES).headers().firstValue("X-Request-Id").orElseThrow();
    }

    assertThat(Files.readAllLines(log))
        .map(line -> Json.parse(line.getBytes(UTF_8), "A line"))
        .extracting(
            line -> line.path("id").asText(),
            line -> line.path("user").textValue(),
            line -> line.path("status").asInt())
        .containsExactly(tuple("trace-7", "admin", 200), tuple(made, null, 401));
    assertThat(log).content().doesNotContain(token);
  }

  @Test
  void aReaderThatHasFallenBehindTheKeptHistoryIsToldSo() {
    try (Tarn tarn = Tarn.open(folder)) {
      IntStream.range(0, 20)
          .forEach(
              i -> tarn.metalakes().alter("default", List.of(Change.updateComment("Take " + i))));
    }
    new TestServer(folder, Map.of("history-limit", "5")).close();

    try (Tarn tarn = Tarn.open(folder)) {
      assertThat(tarn.activity().changes(0, 100).events())
          .extracting(Event::position)
          .containsExactly(19L, 20L, 21L, 22L, 23L);
      assertThat(tarn.activity().changes(18, 100).events()).hasSize(5);
      assertThatThrownBy(() -> tarn.activity().changes(17, 100))
          .hasMessageContaining("no longer kept");
      assertThat(tarn.metalake("default").listCatalogs()).containsExactly("main");
    }
  }
}
