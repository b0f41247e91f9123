package dev.tarn.server.protocol.unity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Json;
import dev.tarn.server.Served;
import dev.tarn.server.TestServer.Answer;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of commits and updates, over plain HTTP. The catalog reads no file for any of them. */
class DeltaApiTest extends Served {
  private static final String UNITY = "/api/2.1/unity-catalog";
  private static final String SCHEMA = UNITY + "/delta/v1/catalogs/main/schemas/default";
  private static final String TABLE = SCHEMA + "/tables/t";
  private static final String COLUMNS =
      """
      {'type':'struct','fields':[
        {'name':'Day','type':'date','nullable':false,'metadata':{'comment':'when','delta.columnMapping.id':1}},
        {'name':'m','nullable':true,'metadata':{},'type':{'type':'map','key-type':'string','value-contains-null':false,
          'value-type':{'type':'array','element-type':'decimal(10,2)','contains-null':true}}}]}""";

  private String id;
  private String location;

  @BeforeEach
  void stageAndCreate() {
    Answer staged = server.ok("POST " + SCHEMA + "/staging-tables", "{'name':'t'}");
    id = staged.text("/table-id");
    location = staged.text("/location");
    server.ok(
        "POST " + SCHEMA + "/tables",
        creation(
            "t",
            "MANAGED",
            location,
            staged.json().get("required-protocol"),
            staged.json().get("required-properties")));
  }

  @Test
  void columnsComeBackAsTheyWereSentAndShowThroughOtherProtocols() {
    Answer table = server.ok("GET " + TABLE);

    assertThat(table.json().at("/metadata/columns"))
        .isEqualTo(Json.parse(COLUMNS.replace('\'', '"').getBytes(UTF_8), "The columns"));
    assertThat(table.text("/metadata/partition-columns/0")).isEqualTo("Day");
    assertThat(server.ok("GET " + UNITY + "/tables/main.default.t").all("type_text"))
        .containsExactly("date", "map<string,array<decimal(10,2)>>");
  }

  @Test
  void ofRivalsForAVersionOneWins() {
    List<CompletableFuture<Answer>> rivals =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> i % 2 == 0 ? update(commit(1, "f" + i)) : classic(1, "f" + i, ""),
                        work -> new Thread(work).start()))
            .toList();

    List<Integer> statuses = rivals.stream().map(rival -> rival.join().status()).toList();

    assertThat(statuses).containsOnly(200, 409).containsOnlyOnce(200);
    assertThat(server.ok("GET " + TABLE).all("file-name"))
        .containsExactly("f" + statuses.indexOf(200));
  }

  @Test
  void anEleventhUnpublishedCommitWaitsForABackfill() {
    IntStream.rangeClosed(1, 10).forEach(version -> update(commit(version, "f")));

    assertThat(update(commit(11, "f")).text("/error/type")).isEqualTo("ResourceExhaustedException");
    assertThat(classic(11, "f", "").status()).isEqualTo(429);
    assertThat(update(commit(11, "f") + "," + published(9)).all("version"))
        .containsExactly("11", "10");
    assertThat(update(published(3)).all("version")).containsExactly("11", "10");
  }

  @Test
  void aCommitThatIsSentAgainChangesNothingEvenOnceItIsPublished() {
    String first = commit(1, "a") + ",{'action':'set-properties','updates':{'k':'old'}}";
    String etag = server.ok("GET " + TABLE).text("/metadata/etag");
    assertThat(updateAt(etag, first).status()).isEqualTo(200);
    update(commit(2, "b") + ",{'action':'set-properties','updates':{'k':'new'}}," + published(1));

    assertThat(updateAt(etag, first).text("/metadata/properties/k")).isEqualTo("new");
    assertThat(classic(1, "a", "").status()).isEqualTo(200);
  }

  @Test
  void theEtagFollowsTheDescriptionAndNotTheRows() {
    String etag = server.ok("GET " + TABLE).text("/metadata/etag");

    assertThat(updateAt(etag, commit(1, "a")).text("/metadata/last-commit-version")).isEqualTo("0");
    assertThat(
            updateAt(etag, commit(2, "b") + ",{'action':'set-table-comment','comment':'c'}")
                .text("/metadata/last-commit-version"))
        .isEqualTo("2");
    assertThat(updateAt(etag, commit(3, "c")).text("/error/type"))
        .isEqualTo("UpdateRequirementConflictException");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      {'action':'truncate'}                                                          | must be one of
      {'action':'set-table-comment','comment':'a'},{'action':'set-table-comment'}    | only once
      {'action':'set-properties'}                                                    | is required
      {'action':'set-properties','updates':{'k':'v'}},{'action':'remove-properties','removals':['k']} | both set and remove
      {'action':'remove-properties','removals':['io.unitycatalog.tableId']}          | staged under
      {'action':'set-protocol','protocol':{'min-reader-version':3,'min-writer-version':7}} | catalogManaged
      {'action':'set-partition-columns','partition-columns':['none']}                | not one of
      {'action':'set-columns','columns':{'type':'struct','fields':[]}}               | at least one
      {'action':'set-domain-metadata','updates':{'delta.clustering':{'clusteringColumns':[['m']]}}} | writer feature
      {'action':'remove-domain-metadata','domains':['other']}                        | not 'other'
      {'action':'set-latest-backfilled-version','latest-published-version':1}        | cannot have been published
      {'action':'update-metadata-snapshot-version'}                                  | only for external
      {'action':'set-properties','updates':{'delta.universalFormat.enabledFormats':'iceberg'}} | needs 'uniform'
      """)
  void aMistakeRefusesTheCommitThatItComesWith(String actions, String reason) {
    Answer before = server.ok("GET " + TABLE);

    Answer refusal = update(commit(1, "a") + "," + actions);

    assertThat(refusal.status()).isEqualTo(400);
    assertThat(refusal.text("/error/message")).contains(reason);
    assertThat(server.ok("GET " + TABLE).json()).isEqualTo(before.json());
  }

  @Test
  void aCommitNamesAFileInItsOwnTableAndTheNextVersion() {
    assertThat(update(commit(1, "../other.json")).text("/error/message")).contains("not a path");
    assertThat(update(commit(2, "a")).text("/error/message")).contains("must be 1");
    location += "2";
    assertThat(classic(1, "a", "").text("/message")).contains("table_uri");
    id = UUID.randomUUID().toString();
    assertThat(update(commit(1, "a")).text("/error/type"))
        .isEqualTo("UpdateRequirementConflictException");
  }

  @Test
  void aClassicCommitCanCarryMetadataAndAnIcebergConversion() {
    String rest =
        """
        ,'metadata':{'description':'c','properties':{'properties':{'io.unitycatalog.tableId':'%s','delta.universalFormat.enabledFormats':'iceberg'}}},
        'uniform':{'iceberg':{'metadata_location':'%s/metadata/v1.json','converted_delta_version':1,'converted_delta_timestamp':'1970-01-01T00:00:02Z'}}""";

    assertThat(classic(1, "a", rest.formatted(id, location + "2")).text("/message"))
        .contains("must lie in");
    assertThat(classic(1, "a", rest.formatted(id, location)).status()).isEqualTo(200);

    assertThat(server.ok("GET " + TABLE).text("/uniform/iceberg/converted-delta-timestamp"))
        .isEqualTo("2000");
    assertThat(server.ok("GET " + UNITY + "/tables/main.default.t").text("/comment"))
        .isEqualTo("c");
  }

  @Test
  void anotherProtocolCanRenameItButNotChangeItsDescription() {
    String gravitino = "PUT /api/metalakes/default/catalogs/main/schemas/default/tables/t";
    update(commit(1, "a"));

    assertThat(
            server
                .call(gravitino, "{'updates':[{'@type':'setProperty','property':'k','value':'v'}]}")
                .text("/message"))
        .contains("catalog-managed");
    server.ok(gravitino, "{'updates':[{'@type':'rename','newName':'u'}]}");

    assertThat(classic(2, "b", "").status()).isEqualTo(200);
    assertThat(server.ok("GET " + SCHEMA + "/tables/u").all("file-name")).containsExactly("b", "a");
  }

  @Test
  void anExternalTableTakesReportsButNoCommitsAndStaysExternalInTheWarehouse() {
    String lookalike = location.replace(id, UUID.randomUUID().toString());
    server.ok("DELETE " + TABLE);
    Answer created =
        server.ok(
            "POST " + SCHEMA + "/tables",
            creation(
                "t",
                "EXTERNAL",
                lookalike,
                "{'min-reader-version':1,'min-writer-version':2}",
                "{}"));
    id = created.text("/metadata/table-uuid");

    assertThat(created.text("/metadata/table-type")).isEqualTo("EXTERNAL");
    assertThat(update(commit(1, "a")).text("/error/message")).contains("was not staged");
    assertThat(
            update(
                    "{'action':'update-metadata-snapshot-version','last-commit-version':7,'last-commit-timestamp-ms':8}")
                .text("/metadata/last-commit-version"))
        .isEqualTo("7");
  }

  @Test
  void aTableThatTarnMadeFollowsItsLogAndLoadsEvenIfThatIsDamaged() throws IOException {
    server.ok("DELETE " + TABLE);
    TableInfo table =
        Tarn.connect(server.url())
            .tables()
            .create(
                Name.of("default", "main", "default", "t"),
                TableDefinition.of("delta", List.of(Column.of("id", Type.LONG))));
    id = table.id().toString();

    assertThat(update(commit(1, "a")).text("/error/message")).contains("was not staged");
    assertThat(update("{'action':'set-columns','columns':" + COLUMNS + "}").status())
        .isEqualTo(200);
    assertThat(server.ok("GET " + TABLE).all("name")).containsExactly("id");
    Files.writeString(
        Location.parse(table.location()).toPath().resolve("_delta_log/%020d.json".formatted(1)),
        "{");
    assertThat(server.ok("GET " + TABLE).all("name")).containsExactly("id");
  }

  private static String creation(
      String name, String type, String location, Object protocol, Object properties) {
    return "{'name':'%s','table-type':'%s','location':'%s','columns':%s,'partition-columns':['day'],'protocol':%s,'properties':%s,'last-commit-timestamp-ms':1}"
        .formatted(name, type, location, COLUMNS, protocol, properties);
  }

  private Answer update(String actions) {
    return send("", actions);
  }

  private Answer updateAt(String etag, String actions) {
    return send(",{'type':'assert-etag','etag':'" + etag + "'}", actions);
  }

  private Answer send(String requirements, String actions) {
    return server.call(
        "POST " + TABLE,
        "{'requirements':[{'type':'assert-table-uuid','uuid':'%s'}%s],'updates':[%s]}"
            .formatted(id, requirements, actions));
  }

  private Answer classic(int version, String file, String rest) {
    return server.call(
        "POST " + UNITY + "/delta/preview/commits",
        "{'table_id':'%s','table_uri':'%s','commit_info':{'version':%s,'timestamp':1,'file_name':'%s','file_size':1,'file_modification_timestamp':1}%s}"
            .formatted(id, location, version, file, rest));
  }

  private static String commit(int version, String file) {
    return "{'action':'add-commit','commit':{'version':%s,'timestamp':1,'file-name':'%s','file-size':1,'file-modification-timestamp':1}}"
        .formatted(version, file);
  }

  private static String published(int version) {
    return "{'action':'set-latest-backfilled-version','latest-published-version':" + version + "}";
  }
}
