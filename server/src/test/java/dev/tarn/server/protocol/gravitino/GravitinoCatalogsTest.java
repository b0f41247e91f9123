package dev.tarn.server.protocol.gravitino;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.json.Json;
import dev.tarn.server.Served;
import dev.tarn.server.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GravitinoCatalogsTest extends Served {
  private static final String CATALOGS = "/api/metalakes/example/catalogs";
  private static final String SALES = CATALOGS + "/sales";

  @BeforeEach
  void createACatalog() {
    server.ok("POST /api/metalakes", "{'name':'example','comment':null,'properties':null}");
    server.ok(
        "POST " + CATALOGS,
        "{'name':'sales','type':'RELATIONAL','provider':'tarn','properties':{'old':'1'}}");
  }

  @Test
  void clientsAreToldAVersionThatTheyAccept() {
    assertThat(server.ok("GET /api/version").text("/version/version")).isEqualTo("1.3.0");
  }

  @Test
  void filesetAndModelCatalogsNeedNoProvider() {
    server.ok(
        "POST " + CATALOGS,
        "{'name':'landing','type':'FILESET','properties':{'location':'s3a://example-bucket/landing'}}");
    server.ok("POST " + CATALOGS, "{'name':'ml','type':'model'}");
    server.ok("POST " + CATALOGS + "/testConnection", "{'name':'trial','type':'MODEL'}");

    assertThat(server.ok("GET " + CATALOGS).all("name")).containsExactly("landing", "ml", "sales");
    TestServer.Answer details = server.ok("GET " + CATALOGS + "?details=true");
    assertThat(details.all("provider")).containsExactly("fileset", "model", "tarn");
    assertThat(details.text("/catalogs/0/properties/location"))
        .isEqualTo("s3a://example-bucket/landing");
  }

  @Test
  void allFourChangesApplyInOneRequest() {
    server.ok(
        "PUT " + SALES,
        """
        {'updates':[{'@type':'rename','newName':'v2'},{'@type':'updateComment','newComment':'New'},
          {'@type':'setProperty','property':'k','value':'v'},{'@type':'removeProperty','property':'old'}]}""");

    TestServer.Answer loaded = server.ok("GET " + CATALOGS + "/v2");
    assertThat(loaded.text("/catalog/comment")).isEqualTo("New");
    assertThat(loaded.json().at("/catalog/properties"))
        .isEqualTo(Json.object(Map.of("k", "v", "in-use", "true")));
    assertError(server.call("GET " + SALES), 404, 1003, "NoSuchCatalogException");
  }

  @Test
  void withoutForceACatalogMustBeDisabledAndEmpty() {
    server.ok("POST " + SALES + "/schemas", "{'name':'public'}");
    assertError(server.call("DELETE " + SALES), 409, 1010, "CatalogInUseException");
    server.ok("PATCH " + SALES, "{'inUse':false}");
    assertError(server.call("GET " + SALES + "/schemas"), 409, 1009, "CatalogNotInUseException");
    assertError(
        server.call("DELETE " + SALES + "?force=false"), 409, 1005, "NonEmptyCatalogException");

    assertThat(server.ok("DELETE " + SALES + "?force=True").text("/dropped")).isEqualTo("true");
    assertThat(server.ok("DELETE " + SALES).text("/dropped")).isEqualTo("false");
  }

  @Test
  void aDisabledMetalakeLoadsButShowsNothingInside() {
    assertThat(server.ok("GET /api/metalakes/example/tags").json().get("names")).isEmpty();
    server.ok("PATCH /api/metalakes/example", "{'inUse':false}");

    assertThat(server.ok("GET /api/metalakes").all("in-use")).containsExactly("true", "false");
    assertError(server.call("GET " + SALES), 409, 1009, "MetalakeNotInUseException");
    assertError(
        server.call("GET /api/metalakes/example/tags"), 409, 1009, "MetalakeNotInUseException");
  }

  @Test
  void schemasNestByColonsAndCascade() {
    server.ok("POST " + SALES + "/schemas", "{'name':'raw:eu/west','comment':'Feeds'}");
    server.ok(
        "PUT " + SALES + "/schemas/raw%3Aeu%2Fwest",
        "{'updates':[{'@type':'setProperty','property':'owner','value':'eng'}]}");

    assertThat(server.ok("GET " + SALES + "/schemas").all("name")).containsExactly("raw");
    assertThat(server.ok("GET " + SALES + "/schemas?parentSchema=raw").all("name"))
        .containsExactly("raw:eu/west");
    assertThat(
            server.ok("GET " + SALES + "/schemas/raw:eu%2Fwest").text("/schema/properties/owner"))
        .isEqualTo("eng");
    assertError(
        server.call("DELETE " + SALES + "/schemas/raw"), 409, 1005, "NonEmptySchemaException");
    server.ok("DELETE " + SALES + "/schemas/raw?cascade=true");
    assertError(
        server.call("GET " + SALES + "/schemas/raw:eu%2Fwest"), 404, 1003, "NoSuchSchemaException");
  }

  @Test
  void mistakesAreIllegalArguments() {
    List<List<String>> requests =
        List.of(
            List.of("POST /api/metalakes", "{'name':'a-b'}"),
            List.of("POST /api/metalakes", "{'name':'a','properties':{'in-use':'false'}}"),
            List.of("POST " + CATALOGS, "{'name':'System','type':'MODEL'}"),
            List.of("POST " + CATALOGS, "{'name':'c','type':'RELATIONAL'}"),
            List.of("POST " + CATALOGS, "{'name':'c','type':'MODEL','provider':'tarn'}"),
            List.of("PATCH " + SALES, "{}"),
            List.of("PUT " + SALES, "{}"),
            List.of("PUT " + SALES, "{'updates':[{'@type':'rename','newName':'a.b'}]}"),
            List.of("PUT " + SALES, "{'updates':[{'@type':'setProperty','property':'k'}]}"),
            List.of("DELETE " + SALES + "?force=yes", ""),
            List.of("POST " + SALES + "/schemas", "{'name':'a::b'}"),
            List.of(
                "PUT " + SALES + "/schemas/s", "{'updates':[{'@type':'rename','newName':'t'}]}"));

    requests.forEach(
        request ->
            assertError(
                server.call(request.get(0), request.get(1)),
                400,
                1001,
                "IllegalArgumentException"));
  }

  static void assertError(TestServer.Answer answer, int status, int code, String type) {
    assertThat(
            List.of(
                answer.status(),
                answer.json().path("code").asInt(),
                answer.text("/type"),
                answer.json().path("stack").toString()))
        .as(answer.json().toString())
        .isEqualTo(List.of(status, code, type, "[]"));
  }
}
