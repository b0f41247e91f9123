package dev.tarn.server.protocol.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.server.Served;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Iceberg's compatibility kit leaves out, in plain HTTP. */
class IcebergTablesTest extends Served {
  private static final String ROOT = "/iceberg/v1/main";
  private static final String TABLES = ROOT + "/namespaces/default/tables";
  private static final String SCHEMA =
      "'schema':{'type':'struct','identifier-field-ids':[1],'fields':[{'id':1,'name':'id','type':'long','required':true}]}";

  @Test
  void aWarehouseIsACatalogOfAnyMetalakeAndComesBackAsThePrefix() {
    server.ok("POST /api/metalakes", "{'name':'lake'}");
    server.ok(
        "POST /api/metalakes/lake/catalogs", "{'name':'c','type':'relational','provider':'tarn'}");
    server.ok("POST /iceberg/v1/lake.c/namespaces", "{'namespace':['x','y']}");

    assertThat(server.ok("GET /iceberg/v1/config").text("/overrides/prefix")).isEqualTo("main");
    assertThat(server.ok("GET /iceberg/v1/config?warehouse=lake.c").text("/overrides/prefix"))
        .isEqualTo("lake.c");
    assertThat(
            server
                .ok("GET /m/lake/api/2.1/unity-catalog/iceberg/v1/c/namespaces")
                .text("/namespaces/0/0"))
        .isEqualTo("x");
    assertThat(server.call("GET /iceberg/v1/config?warehouse=c").text("/error/type"))
        .isEqualTo("NoSuchWarehouseException");
  }

  @Test
  void aParentIsFoundWhetherItsSeparatorIsEncodedOnceOrTwice() {
    server.ok("POST " + ROOT + "/namespaces", "{'namespace':['x','y','z']}");

    for (String parent : List.of("x%1Fy", "x%251Fy")) {
      assertThat(server.ok("GET " + ROOT + "/namespaces?parent=" + parent).json().get("namespaces"))
          .hasToString("[[\"x\",\"y\",\"z\"]]");
    }
  }

  @Test
  void anUnregisteredTableTakesNoMoreCommitsAndNoManagedTableGetsItsFolder() {
    String commit =
        "{'requirements':[],'updates':[{'action':'set-properties','updates':{'a':'1'}}]}";
    String folder =
        server.ok("POST " + TABLES, "{'name':'t'," + SCHEMA + "}").text("/metadata/location");
    String last = server.ok("POST " + TABLES + "/t", commit).text("/metadata-location");

    assertThat(server.ok("POST " + TABLES + "/t/unregister").text("/metadata-location"))
        .isEqualTo(last);

    assertThat(server.call("POST " + TABLES + "/t", commit).status()).isEqualTo(404);
    server.ok("POST " + TABLES, "{'name':'next','location':'" + folder + "'," + SCHEMA + "}");
    assertThat(server.ok("GET /api/2.1/unity-catalog/tables/main.default.next").text("/table_type"))
        .isEqualTo("EXTERNAL");
  }

  @Test
  void aNamespacesCommentIsItsProperty() {
    server.ok(
        "POST " + ROOT + "/namespaces",
        "{'namespace':['s'],'properties':{'comment':'Sales','a':'1'}}");
    assertThat(server.ok("GET /api/2.1/unity-catalog/schemas/main.s").text("/comment"))
        .isEqualTo("Sales");
    assertThat(
            server
                .call(
                    "POST " + ROOT + "/namespaces/s/properties",
                    "{'removals':['a'],'updates':{'a':'2'}}")
                .status())
        .isEqualTo(422);

    assertThat(
            server
                .ok("POST " + ROOT + "/namespaces/s/properties", "{'removals':['comment','b']}")
                .json())
        .hasToString("{\"updated\":[],\"removed\":[\"comment\"],\"missing\":[\"b\"]}");
    assertThat(server.ok("GET " + ROOT + "/namespaces/s").json().get("properties").fieldNames())
        .toIterable()
        .containsExactly("a", "location");
  }

  @Test
  void pagesHoldOnlyIcebergTablesAndAreFull() {
    for (String name : List.of("a", "c", "e")) {
      create(name, "");
      server.ok(
          "POST /api/metalakes/default/catalogs/main/schemas/default/tables",
          "{'name':'" + name + "_csv','columns':[],'properties':{'format':'csv'}}");
    }

    TestServer.Answer first = server.ok("GET " + TABLES + "?pageToken=&pageSize=2");
    TestServer.Answer second =
        server.ok("GET " + TABLES + "?pageSize=2&pageToken=" + first.text("/next-page-token"));

    assertThat(first.all("name")).containsExactly("a", "c");
    assertThat(second.all("name")).containsExactly("e");
    assertThat(second.json().get("next-page-token").isNull()).isTrue();
    assertThat(server.call("DELETE " + TABLES + "/a_csv").text("/error/message"))
        .contains("format csv");
  }

  @Test
  void aLoadCanLeaveOutOldSnapshotsAndIsNotRepeatedUntilTheTableChanges() {
    create("t", "");
    server.ok("POST " + TABLES + "/t", append("main", null, 1));
    String tag =
        server
            .ok("POST " + TABLES + "/t", append("main", 1, 2))
            .headers()
            .firstValue("ETag")
            .orElseThrow();

    assertThat(server.call("GET " + TABLES + "/t", "", "If-None-Match", tag).status())
        .isEqualTo(304);
    assertThat(
            server
                .call("GET " + TABLES + "/t?snapshots=refs", "", "If-None-Match", tag)
                .json()
                .at("/metadata/snapshots")
                .findValuesAsText("snapshot-id"))
        .containsExactly("2");
    server.ok("POST " + TABLES + "/t", append("main", 2, 3));
    assertThat(
            server
                .call("GET " + TABLES + "/t", "", "If-None-Match", tag)
                .json()
                .at("/metadata/snapshots"))
        .hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "audit"})
  void ofTwoAppendsFromOneBaseTheSecondLosesAndItsRetryWins(String branch) {
    create("t", "");
    server.ok("POST " + TABLES + "/t", append("main", null, 1));
    server.ok(
        "POST " + TABLES + "/t",
        "{'updates':[{'action':'set-snapshot-ref','ref-name':'audit','type':'branch','snapshot-id':1}]}");
    server.ok("POST " + TABLES + "/t", append("main", 1, 2));

    TestServer.Answer lost =
        server.call(
            "POST " + TABLES + "/t",
            append(branch, 1, 2).replace("'snapshot-id':2", "'snapshot-id':22"));

    assertThat(lost.status()).isEqualTo(409);
    assertThat(lost.text("/error/type")).isEqualTo("CommitFailedException");
    assertThat(
            server
                .ok("POST " + TABLES + "/t", append(branch, branch.equals("main") ? 2 : 1, 3))
                .json()
                .at("/metadata/snapshots"))
        .hasSize(3);
  }

  @Test
  void aStagedTableIsManagedHoweverItsLocationIsSpelledAtTheCommit() {
    TestServer.Answer staged = create("t", ",'stage-create':true");
    assertThat(staged.json().has("metadata-location")).isFalse();
    assertThat(server.call("HEAD " + TABLES + "/t").status()).isEqualTo(404);

    server.ok(
        "POST " + TABLES + "/t",
        """
        {'requirements':[{'type':'assert-create'}],'updates':[{'action':'add-schema',%s},{'action':'set-current-schema','schema-id':-1},
         {'action':'add-spec','spec':{'spec-id':0,'fields':[]}},{'action':'set-default-spec','spec-id':-1},
         {'action':'add-sort-order','sort-order':{'order-id':0,'fields':[]}},{'action':'set-default-sort-order','sort-order-id':-1},
         {'action':'set-location','location':'%s'}]}"""
            .formatted(SCHEMA, staged.text("/metadata/location").replace("file:///", "file:/")));

    TestServer.Answer unity = server.ok("GET /api/2.1/unity-catalog/tables/main.default.t");
    assertThat(unity.text("/table_type")).isEqualTo("MANAGED");
    assertThat(unity.text("/table_id")).isEqualTo(staged.text("/metadata/table-uuid"));
  }

  @Test
  void aLocationThatIsAnotherTablesIsRefusedBeforeAnythingIsWritten() {
    Path taken = folder.resolve("100%20 mine");
    create("a", ",'location':'file:" + taken + "'");
    create("b", "");

    for (String extra : List.of("", ",'stage-create':true")) {
      assertThat(
              server
                  .call(
                      "POST " + TABLES,
                      "{'name':'c'," + SCHEMA + ",'location':'" + taken + "/in'" + extra + "}")
                  .text("/error/message"))
          .contains("overlaps");
    }
    assertThat(
            server
                .call(
                    "POST " + TABLES + "/b",
                    "{'updates':[{'action':'set-location','location':'" + taken + "/in'}]}")
                .status())
        .isEqualTo(400);
    assertThat(taken.toFile().list()).containsExactly("metadata");
  }

  @Test
  void registeringReplacesATableOnlyIfAskedAndReadsGzip() {
    String first =
        create(
                "t",
                ",'properties':{'write.metadata.compression-codec':'gzip','format-version':'1'}")
            .text("/metadata-location");
    server.ok(
        "POST " + TABLES + "/t",
        "{'updates':[{'action':'upgrade-format-version','format-version':3}]}");
    String request = "{'name':'t','metadata-location':'" + first + "','overwrite':%s}";

    assertThat(first).endsWith(".gz.metadata.json");
    assertThat(
            server
                .call(
                    "POST " + ROOT + "/namespaces/default/register", request.replace("%s", "false"))
                .status())
        .isEqualTo(409);
    assertThat(
            server
                .ok("POST " + ROOT + "/namespaces/default/register", request.replace("%s", "true"))
                .text("/metadata/format-version"))
        .isEqualTo("1");
  }

  @Test
  void aCommitCannotNarrowAColumnUnlessItLeavesTheRowsBehind() {
    create("t", "");
    server.ok("POST " + TABLES + "/t", append("main", null, 1));
    String narrowed =
        "{'action':'add-schema','schema':{'type':'struct','fields':[{'id':1,'name':'id','type':'boolean','required':true}]}},{'action':'set-current-schema','schema-id':-1}";

    TestServer.Answer refused =
        server.call("POST " + TABLES + "/t", "{'updates':[" + narrowed + "]}");

    assertThat(refused.status()).isEqualTo(400);
    assertThat(refused.text("/error/message")).contains("column 'id'");
    server.ok(
        "POST " + TABLES + "/t",
        "{'updates':[{'action':'remove-snapshot-ref','ref-name':'main'}," + narrowed + "]}");
  }

  @Test
  void aChangeThroughGravitinoKeepsWhatOnlyIcebergCanSay() {
    create(
        "t",
        ",'partition-spec':{'fields':[{'name':'shard','transform':'bucket[4]','source-id':1}]}");
    server.ok("POST " + TABLES + "/t", append("main", null, 1));

    server.ok(
        "PUT /api/metalakes/default/catalogs/main/schemas/default/tables/t",
        "{'updates':[{'@type':'renameColumn','oldFieldName':['id'],'newFieldName':'key'},{'@type':'addColumn','fieldName':['a.b'],'type':'date','position':'first'}]}");

    TestServer.Answer table = server.ok("GET " + TABLES + "/t");
    assertThat(table.json().at("/metadata/schemas")).hasSize(2);
    assertThat(table.json().at("/metadata/schemas/1").findValuesAsText("name"))
        .containsExactly("a.b", "key");
    assertThat(table.text("/metadata/schemas/1/identifier-field-ids/0")).isEqualTo("1");
    assertThat(table.text("/metadata/partition-specs/0/fields/0/name")).isEqualTo("shard");
    assertThat(table.text("/metadata/current-snapshot-id")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{'updates':[{'action':'explode'}]}",
        "{'updates':[{'action':'add-schema'}]}",
        "{'updates':[{'action':'set-current-schema','schema-id':7}]}",
        "{'updates':[{'action':'upgrade-format-version','format-version':4}]}",
        "{'updates':[{'action':'set-location','location':'relative/path'}]}",
        "{'updates':[{'action':'set-properties','updates':{'write.metadata.compression-codec':'zip'}}]}",
        "{'updates':[{'action':'assign-uuid','uuid':'2cc52516-5e73-41f2-b139-545d41a4e151'}]}",
        "{'updates':[{'action':'set-snapshot-ref','ref-name':'main','type':'branch','snapshot-id':9}]}",
        "{'requirements':[{'type':'assert-view-uuid','uuid':'x'}],'updates':[]}"
      })
  void aBadCommitIsTheClientsMistakeAndChangesNothing(String commit) {
    JsonNode before = create("t", "").json();

    assertThat(server.call("POST " + TABLES + "/t", commit).status()).isEqualTo(400);
    assertThat(server.ok("GET " + TABLES + "/t").json()).isEqualTo(before);
  }

  @Test
  void registeringAFileThatIsNoMetadataShowsNothingOfIt() throws IOException {
    Path file = Files.writeString(folder.resolve("notes.txt"), "hunter2 is the password");

    TestServer.Answer answer =
        server.call(
            "POST " + ROOT + "/namespaces/default/register",
            "{'name':'t','metadata-location':'" + file + "'}");

    assertThat(answer.status()).isEqualTo(400);
    assertThat(answer.json().toString()).doesNotContain("hunter2");
  }

  private TestServer.Answer create(String name, String more) {
    return server.ok("POST " + TABLES, "{'name':'" + name + "'," + SCHEMA + more + "}");
  }

  /** A commit of a snapshot whose id is its sequence number. */
  private static String append(String branch, Integer parent, int id) {
    return """
        {'requirements':[{'type':'assert-ref-snapshot-id','ref':'%1$s','snapshot-id':%2$s}],'updates':[
         {'action':'add-snapshot','snapshot':{'snapshot-id':%3$s,%5$s'sequence-number':%3$s,'timestamp-ms':%4$s,'manifest-list':'/nowhere','summary':{'operation':'append'}}},
         {'action':'set-snapshot-ref','ref-name':'%1$s','type':'branch','snapshot-id':%3$s}]}"""
        .formatted(
            branch,
            parent,
            id,
            Instant.now().toEpochMilli(),
            parent == null ? "" : "'parent-snapshot-id':" + parent + ",");
  }
}
