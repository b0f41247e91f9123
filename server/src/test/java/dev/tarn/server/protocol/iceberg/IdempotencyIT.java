package dev.tarn.server.protocol.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Row;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdempotencyIT {
  private static final String V1 = "/iceberg/v1/";
  private static final String SCHEMA =
      "'schema':{'type':'struct','fields':[{'id':1,'name':'id','type':'long','required':false}]}";
  private static final String ADD_COLUMN =
      "{'requirements':[{'type':'assert-current-schema-id','current-schema-id':0}],'updates':[{'action':'add-schema',%s},{'action':'set-current-schema','schema-id':-1}]}"
          .formatted(
              SCHEMA.replace("}]", "},{'id':2,'name':'more','type':'long','required':false}]"));

  @TempDir static Path data;
  private static TestServer server;
  private static String token;

  @BeforeAll
  static void start() {
    server = new TestServer(data, Map.of("auth", "true"));
    token = server.token();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void everyChangeThatIsRepeatedIsAnsweredAgainAndMadeOnce() {
    assertThat(server.ok("GET " + V1 + "config").text("/idempotency-key-lifetime"))
        .isEqualTo("PT30M");
    String rename =
        "{'source':{'namespace':['n'],'name':'%s'},'destination':{'namespace':['n'],'name':'%<s2'}}";
    twice("POST namespaces", "{'namespace':['n']}");
    twice("POST namespaces/n/properties", "{'updates':{'a':'b'}}");
    twice("POST namespaces/n/tables", "{'name':'staged','stage-create':true,%s}".formatted(SCHEMA));
    twice("POST namespaces/n/tables", "{'name':'t',%s}".formatted(SCHEMA));
    twice(
        "POST transactions/commit",
        "{'table-changes':[{'identifier':{'namespace':['n'],'name':'t'},%s]}"
            .formatted(ADD_COLUMN.substring(1)));
    String file = server.ok("GET " + V1 + "namespaces/n/tables/t").text("/metadata-location");
    twice("POST tables/rename", rename.formatted("t"));
    twice("DELETE namespaces/n/tables/t2", "");
    twice("POST namespaces/n/register", "{'name':'r','metadata-location':'%s'}".formatted(file));
    twice("POST namespaces/n/tables/r/unregister", "");
    twice(
        "POST namespaces/n/views",
        "{'name':'v',%s,'properties':{},'view-version':{'version-id':1,'schema-id':0,'timestamp-ms':1,'summary':{},'default-namespace':[],'representations':[{'type':'sql','sql':'x','dialect':'spark'}]}}"
            .formatted(SCHEMA));
    twice("POST views/rename", rename.formatted("v"));
    twice("DELETE namespaces/n/views/v2", "");
    twice("DELETE namespaces/n", "");
  }

  @Test
  void copiesOfACommitAllSucceedEvenAfterARestartAndARename() {
    create("raced");
    UUID key = UUID.randomUUID();
    Supplier<TestServer.Answer> commit =
        () -> send(server, key, "POST namespaces/default/tables/raced", ADD_COLUMN);
    List<CompletableFuture<TestServer.Answer>> copies =
        Stream.generate(
                () -> CompletableFuture.supplyAsync(commit, work -> new Thread(work).start()))
            .limit(6)
            .toList();
    assertThat(copies.stream().map(copy -> copy.join().text("/metadata-location")).distinct())
        .singleElement()
        .asString()
        .contains("/00001-");

    server
        .tarn()
        .tables()
        .alter(
            Name.parse("default.main.default.raced"),
            List.of(new Move(Name.parse("default.main.default.moved"))));
    server.close();
    server = new TestServer(data, Map.of("auth", "true")).as(token);
    assertThat(commit.get().text("/metadata-location")).contains("/00001-");

    server.ok("DELETE " + V1 + "namespaces/default/tables/moved");
    assertThat(commit.get().text("/error/type"))
        .as("never a refusal")
        .isEqualTo("CommitStateUnknownException");
  }

  @Test
  void aRefusalStandsAndAKeyIsOneUsersForOneRequest() {
    UUID key = UUID.randomUUID();
    String drop = "DELETE namespaces/default/tables/late";
    assertThat(send(server, key, drop, "").status()).isEqualTo(404);
    create("late");
    assertThat(send(server, key, drop, "").status()).isEqualTo(404);
    assertThat(send(server, key, drop + "?purgeRequested=true", "").status()).isEqualTo(422);
    assertThat(send(server.addUser("other"), key, drop, "").status()).isEqualTo(403);
    assertThat(send(server, "1", drop, "").status()).isEqualTo(400);
    server.ok("HEAD " + V1 + "namespaces/default/tables/late");
  }

  @Test
  void aSourceIsAskedOnce(@TempDir Path other) {
    try (TestServer source = new TestServer(other)) {
      server
          .tarn()
          .catalogs()
          .create(
              Name.parse("default.far"),
              new CatalogDefinition(
                  CatalogType.RELATIONAL,
                  "lakehouse-iceberg",
                  null,
                  Map.of("catalog-backend", "rest", "uri", source.url() + "/iceberg"),
                  null));
      twice("POST far/namespaces/default/tables", "{'name':'t',%s}".formatted(SCHEMA));
      twice("POST far/namespaces/default/tables/t", ADD_COLUMN);
      Tarn tarn = source.tarn();
      tarn.rows(tarn.tables().load(Name.parse("default.main.default.t")))
          .append(List.of(Row.of(1L, 2L)).iterator());
      assertThat(
              server
                  .ok("POST " + V1 + "far/namespaces/default/tables/t/plan", "{}")
                  .all("record-count"))
          .containsExactly("1");
    }
  }

  @Test
  void namesThatAreWordsOfRoutesWorkWithAPrefixAndWithout() {
    server
        .tarn()
        .catalogs()
        .create(
            Name.parse("default.namespaces"),
            new CatalogDefinition(
                CatalogType.RELATIONAL, CatalogDefinition.NATIVE, null, Map.of(), null));
    String prefix =
        server.ok("GET " + V1 + "config?warehouse=namespaces").text("/overrides/prefix");
    server.ok("POST " + V1 + "namespaces/namespaces", "{'namespace':['tables']}");
    server.ok("POST " + V1 + "namespaces", "{'namespace':['tables']}");
    server.ok("POST " + V1 + "namespaces/tables/tables", "{'name':'views',%s}".formatted(SCHEMA));

    assertThat(prefix).isEqualTo("namespaces");
    assertThat(server.ok("GET " + V1 + "main/namespaces/tables/tables").all("name"))
        .containsExactly("views");
    assertThat(server.ok("GET " + V1 + "namespaces/namespaces/tables").text("/namespace/0"))
        .isEqualTo("tables");
    assertThat(server.ok("GET " + V1 + "namespaces/namespaces/tables/tables").all("name"))
        .isEmpty();
  }

  private static void create(String table) {
    server.ok(
        "POST " + V1 + "namespaces/default/tables", "{'name':'%s',%s}".formatted(table, SCHEMA));
  }

  private static void twice(String request, String body) {
    UUID key = UUID.randomUUID();
    TestServer.Answer first = send(server, key, request, body);
    int changes = server.tarn().activity().changes(0, 1000).events().size();
    TestServer.Answer second = send(server, key, request, body);

    assertThat(first.status()).as("%s gave %s", request, first.json()).isBetween(200, 204);
    assertThat(second.status()).as(request).isEqualTo(first.status());
    second
        .json()
        .forEachEntry(
            (name, value) -> assertThat(value).as(request).isEqualTo(first.json().get(name)));
    assertThat(server.tarn().activity().changes(0, 1000).events()).hasSize(changes);
  }

  private static TestServer.Answer send(
      TestServer caller, Object key, String request, String body) {
    return caller.call(request.replace(" ", " " + V1), body, "Idempotency-Key", key.toString());
  }
}
