package dev.tarn.server.protocol.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.server.Served;
import dev.tarn.server.TestServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One view is a Gravitino view, an Iceberg view and a Unity view, whichever of them writes. */
class OneViewTest extends Served {
  private static final String GRAVITINO =
      "/api/metalakes/default/catalogs/main/schemas/default/views";
  private static final String ICEBERG = "/iceberg/v1/main/namespaces/default";
  private static final String UNITY = "/api/2.1/unity-catalog/tables";

  @Test
  void itsHistoryGoesOnWhoeverReplacesIt() {
    server.ok("POST " + GRAVITINO, "{'name':'v'," + body("varchar(9)", "SELECT 1") + "}");
    server.ok(
        "POST " + ICEBERG + "/views/v",
        """
        {'updates':[{'action':'add-view-version','view-version':{'version-id':2,'timestamp-ms':5,'schema-id':0,'summary':{'engine-name':'spark'},
          'default-namespace':['a','b'],'representations':[{'type':'sql','dialect':'spark','sql':'SELECT 2'}]}},
         {'action':'set-current-view-version','view-version-id':-1},{'action':'set-properties','updates':{'comment':'Second'}}]}""");
    TestServer.Answer second = server.ok("GET " + GRAVITINO + "/v");
    assertThat(List.of(second.text("/view/defaultSchema"), second.text("/view/comment")))
        .containsExactly("a:b", "Second");
    replace("long", "SELECT 3");

    TestServer.Answer view = server.ok("GET " + ICEBERG + "/views/v");
    assertThat(view.all("sql")).containsExactly("SELECT 1", "SELECT 2", "SELECT 3");
    assertThat(view.json().at("/metadata/version-log").findValuesAsText("version-id"))
        .containsExactly("1", "2", "3");
    assertThat(view.text("/metadata/versions/1/summary/engine-name")).isEqualTo("spark");
    assertThat(view.json().at("/metadata/properties")).isEmpty();

    server.ok(
        "POST " + ICEBERG + "/views/v",
        "{'updates':[{'action':'set-current-view-version','view-version-id':1}]}");
    assertThat(server.ok("GET " + GRAVITINO + "/v").text("/view/columns/0/type"))
        .isEqualTo("varchar(9)");
    assertThat(server.ok("GET " + UNITY + "/main.default.v").text("/view_definition"))
        .isEqualTo("SELECT 1");
  }

  @Test
  void oldVersionsGoAndThoseThatStayKeepTheirIds() {
    server.ok(
        "POST " + GRAVITINO,
        "{'name':'v','properties':{'version.history.num-entries':'2'},"
            + body("long", "SELECT 1")
            + "}");
    replace("date", "SELECT 2");
    JsonNode second = server.ok("GET " + ICEBERG + "/views/v").json().at("/metadata/versions/1");

    replace("string", "SELECT 3");

    TestServer.Answer view = server.ok("GET " + ICEBERG + "/views/v");
    assertThat(view.all("sql")).containsExactly("SELECT 2", "SELECT 3");
    assertThat(view.json().at("/metadata/versions/0")).isEqualTo(second);
  }

  @Test
  void derivedMetadataIsAFileThatCanBeRegistered() {
    server.ok("POST " + GRAVITINO, "{'name':'v'," + body("long", "SELECT 1") + "}");
    TestServer.Answer derived = server.ok("GET " + ICEBERG + "/views/v");

    server.ok(
        "POST " + ICEBERG + "/register-view",
        "{'name':'w','metadata-location':'" + derived.text("/metadata-location") + "'}");

    assertThat(server.ok("GET " + ICEBERG + "/views/w").json()).isEqualTo(derived.json());
    assertThat(server.ok("GET " + ICEBERG + "/views/v").json()).isEqualTo(derived.json());
  }

  @Test
  void aTypeThatIcebergLacksIsRefusedByNameUntilItIsReplaced() {
    server.ok("POST " + GRAVITINO, "{'name':'v'," + body("interval_day", "SELECT 1") + "}");
    assertThat(server.call("GET " + ICEBERG + "/views/v").text("/error/message"))
        .contains("'c'", "INTERVAL_DAY");

    replace("long", "SELECT 2");

    assertThat(server.ok("GET " + ICEBERG + "/views/v").all("sql")).containsExactly("SELECT 2");
  }

  @Test
  void unityPagesThroughTablesAndViewsTogether() {
    for (String name : List.of("a", "b", "e")) {
      server.ok("POST " + GRAVITINO, "{'name':'" + name + "'," + body("long", "SELECT 1") + "}");
    }
    for (String name : List.of("c", "d")) {
      server.ok(
          "POST " + GRAVITINO.replace("views", "tables"),
          "{'name':'" + name + "','columns':[],'properties':{'format':'csv'}}");
    }

    List<List<String>> pages = new ArrayList<>();
    for (String token = ""; !token.equals("null"); ) {
      TestServer.Answer page =
          server.ok(
              "GET "
                  + UNITY
                  + "?catalog_name=main&schema_name=default&omit_columns=true&max_results=2&page_token="
                  + token);
      pages.add(page.all("name"));
      token = page.text("/next_page_token");
    }

    assertThat(pages).containsExactly(List.of("a", "b"), List.of("c", "d"), List.of("e"));
  }

  private void replace(String type, String sql) {
    server.ok(
        "PUT " + GRAVITINO + "/v", "{'updates':[{'@type':'replaceView'," + body(type, sql) + "}]}");
  }

  private static String body(String type, String sql) {
    return "'columns':[{'name':'c','type':'%s'}],'representations':[{'type':'sql','dialect':'spark','sql':'%s'}]"
        .formatted(type, sql);
  }
}
