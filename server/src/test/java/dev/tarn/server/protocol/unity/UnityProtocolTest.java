package dev.tarn.server.protocol.unity;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.server.Served;
import dev.tarn.server.TestServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the stock client's own suite, in the acceptance tests, does not reach. */
class UnityProtocolTest extends Served {
  private static final String UNITY = "/api/2.1/unity-catalog";

  @Test
  void aPrefixSelectsAnotherMetalake() {
    server.ok("POST /api/metalakes", "{'name':'other'}");
    server.ok("POST /m/other" + UNITY + "/catalogs", "{'name':'shop'}");

    assertThat(server.ok("GET /api/metalakes/other/catalogs/shop").text("/catalog/provider"))
        .isEqualTo("tarn");
    assertThat(server.ok("GET " + UNITY + "/catalogs").all("name")).containsExactly("main");
    assertThat(server.ok("GET /m/other" + UNITY + "/metastore_summary"))
        .isNotEqualTo(server.ok("GET " + UNITY + "/metastore_summary"));
    assertThat(server.call("GET /m/none" + UNITY + "/catalogs").text("/error_code"))
        .isEqualTo("NOT_FOUND");
  }

  @Test
  void namesThatUnityWouldNotCreateStillPageAndLoad() {
    Tarn tarn = Tarn.connect(server.url());
    Stream.of("a&b c", "b.1")
        .forEach(
            name ->
                tarn.schemas().create(Name.of("default", "main", name), SchemaDefinition.empty()));

    String list = "GET " + UNITY + "/schemas?catalog_name=main&max_results=1&page_token=";
    TestServer.Answer second = server.ok(list + server.ok(list).text("/next_page_token"));

    assertThat(second.all("full_name")).containsExactly("main.`b.1`");
    assertThat(server.ok("GET " + UNITY + "/schemas/main.%60b.1%60").text("/name"))
        .isEqualTo("b.1");
    assertThat(server.call(list + "~!").status()).isEqualTo(400);
  }

  @Test
  void aListCanLeaveOutColumns() {
    server.ok("POST " + UNITY + "/tables", table("EXTERNAL", "s3://bucket/t"));

    JsonNode table =
        server
            .ok("GET " + UNITY + "/tables?catalog_name=main&schema_name=default&omit_columns=true")
            .json()
            .at("/tables/0");

    assertThat(table.has("columns")).isFalse();
    assertThat(table.has("properties")).isTrue();
  }

  @Test
  void whatCannotBeDoneIsRefusedAndNotPretended() {
    assertThat(server.call("POST " + UNITY + "/tables", table("MANAGED", "/t")).text("/message"))
        .contains("staged");

    String id =
        server
            .ok("POST " + UNITY + "/tables", table("EXTERNAL", "s3://bucket/t"))
            .text("/table_id");
    TestServer.Answer credentials =
        server.call(
            "POST " + UNITY + "/temporary-table-credentials",
            "{'operation':'READ','table_id':'" + id + "'}");
    assertThat(credentials.text("/error_code")).isEqualTo("FAILED_PRECONDITION");
  }

  private static String table(String type, String location) {
    return "{'name':'t','catalog_name':'main','schema_name':'default','table_type':'%s','data_source_format':'DELTA','columns':[],'storage_location':'%s'}"
        .formatted(type, location);
  }
}
