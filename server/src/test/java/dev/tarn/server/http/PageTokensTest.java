package dev.tarn.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Type;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTokensTest {
  private static final String UNITY = "/api/2.1/unity-catalog";
  private static final String PAIMON = "/paimon/v1/main";

  /** Lists, each with the field that holds its next token. */
  private static final Map<String, String> LISTS =
      Map.of(
          UNITY + "/schemas?catalog_name=main&max_results=1&page_token=",
          "/next_page_token",
          UNITY + "/table-summaries?catalog_name=main&max_results=1&page_token=",
          "/next_page_token",
          "/iceberg/v1/main/namespaces?pageSize=1&pageToken=",
          "/next-page-token",
          PAIMON + "/databases?maxResults=1&pageToken=",
          "/nextPageToken",
          PAIMON + "/tables?maxResults=1&pageToken=",
          "/nextPageToken",
          PAIMON + "/databases/a/tables?maxResults=1&pageToken=",
          "/nextPageToken",
          PAIMON + "/databases/a/table-details?maxResults=1&pageToken=",
          "/nextPageToken",
          PAIMON + "/databases/a/tables/t/schemas?maxResults=1&pageToken=",
          "/nextPageToken");

  @Test
  void aListTakesOnlyItsOwnTokensAndTakesThemAfterARestart(@TempDir Path data) {
    Map<String, String> tokens = new HashMap<>();
    try (TestServer server = new TestServer(data);
        Tarn tarn = Tarn.connect(server.url())) {
      Name schema = Name.parse("default.main.a");
      tarn.schemas().create(schema, SchemaDefinition.empty());
      tarn.tables()
          .create(
              schema.child("t"),
              TableDefinition.newBuilder("paimon").column("id", Type.INT).build());
      LISTS.forEach((list, field) -> tokens.put(list, server.ok("GET " + list).text(field)));
    }

    try (TestServer server = new TestServer(data)) {
      tokens.forEach(
          (list, own) -> {
            assertThat(server.ok("GET " + list + own).json())
                .isNotEqualTo(server.ok("GET " + list).json());
            for (String other : tokens.values()) {
              assertThat(server.call("GET " + list + other).status())
                  .as(list)
                  .isEqualTo(other.equals(own) ? 200 : 400);
            }
            for (String made : List.of("a", "0", "YQ", ".", own + "0", own.substring(1))) {
              assertThat(server.call("GET " + list + made).status()).as(list + made).isEqualTo(400);
            }
          });
    }
  }
}
