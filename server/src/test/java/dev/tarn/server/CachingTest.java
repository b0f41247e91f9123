package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.type.Type;
import dev.tarn.core.access.FilePolicy;
import dev.tarn.core.files.TakeoverMarks;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Which answers earn their place in the cache. The policies here stand for code that knows nothing
 * of it.
 */
class CachingTest {
  private static final Name SCHEMA = Name.of("default", "main", "default");
  private static final String ICEBERG = "GET /iceberg/v1/main/namespaces/default/tables";
  private static final String UNITY = "GET /api/2.1/unity-catalog";
  private static final String GRAVITINO =
      "GET /api/metalakes/default/catalogs/main/schemas/default/tables";
  private static final String PAIMON = "GET /paimon/v1/main/databases/default/tables";

  @TempDir Path data;

  @Test
  void theLoadsAndListsOfEveryProtocolAreCached() {
    try (TestServer admin = start(FilePolicy.NONE)) {
      TestServer ana = reader(admin);
      List.of("iceberg", "delta", "paimon").forEach(format -> create(admin, format));

      for (TestServer caller : List.of(admin, ana)) {
        assertThat(
                List.of(
                    ICEBERG,
                    ICEBERG + "/iceberg",
                    GRAVITINO,
                    GRAVITINO + "/delta",
                    PAIMON,
                    PAIMON + "/paimon",
                    UNITY + "/tables?catalog_name=main&schema_name=default",
                    UNITY + "/tables/main.default.delta",
                    UNITY + "/delta/v1/catalogs/main/schemas/default/tables/delta"))
            .allMatch(request -> isCached(caller, request));
      }
    }
  }

  @Test
  void aMirrorAndABranchAreNotCachedForNothingWatchesTheirFiles() {
    try (TestServer admin = start(FilePolicy.NONE)) {
      create(admin, "paimon");
      admin.ok(PAIMON.replace("GET", "POST") + "/paimon/branches", "{'branch':'b'}");

      assertThat(isCached(admin, ICEBERG + "/paimon")).isFalse();
      assertThat(isCached(admin, PAIMON + "/paimon$branch_b")).isFalse();
    }
  }

  @Test
  void anAnswerThatReadTheTimeIsNotCached() {
    assertNotCachedUnder(
        (workspace, object) ->
            Optional.of("It is closed.")
                .filter(unused -> workspace.clock().instant().isBefore(Instant.EPOCH)));
  }

  @Test
  void anAnswerThatMadeAQueryWhichNothingWatchesIsNotCached() {
    assertNotCachedUnder(
        (workspace, object) ->
            workspace.store().referring(object.point().anchor().id()).stream()
                .findAny()
                .map(rule -> "A rule names it."));
  }

  @Test
  void aReadOnAnotherThreadCounts() {
    FilePolicy whileTheTagExists =
        (workspace, object) ->
            CompletableFuture.supplyAsync(
                    () ->
                        workspace
                            .tree()
                            .find(object.point().anchor().metalake(), ObjectKind.TAG, "closed"),
                    task -> new Thread(task).start())
                .join()
                .map(tag -> "It is closed.");
    try (TestServer admin = start(whileTheTagExists)) {
      TestServer ana = reader(admin);
      create(admin, "iceberg");
      assertThat(isCached(ana, ICEBERG + "/iceberg")).isTrue();

      admin.tarn().tags().create(Name.of("default", "closed"), new TagDefinition(null, Map.of()));

      assertThat(ana.call(ICEBERG + "/iceberg").status()).isEqualTo(403);
    }
  }

  @Test
  void aTakeoverByAnotherStoreShowsAtOnce() throws IOException {
    try (TestServer admin = start(FilePolicy.NONE)) {
      Path folder = Path.of(URI.create(create(admin, "iceberg").location()));
      assertThat(isCached(admin, ICEBERG + "/iceberg")).isTrue();

      Files.writeString(folder.resolve(TakeoverMarks.NAME), UUID.randomUUID().toString());

      assertThat(admin.ok(ICEBERG + "/iceberg").text("/metadata/properties/gc.enabled"))
          .isEqualTo("false");
    }
  }

  private void assertNotCachedUnder(FilePolicy policy) {
    try (TestServer admin = start(policy)) {
      create(admin, "iceberg");

      assertThat(isCached(reader(admin), ICEBERG + "/iceberg")).isFalse();
      assertThat(isCached(admin, ICEBERG + "/iceberg"))
          .as("for one whom no policy restricts")
          .isTrue();
    }
  }

  private TestServer start(FilePolicy policy) {
    return new TestServer(data, Map.of("auth", "true"), policy);
  }

  private static TestServer reader(TestServer admin) {
    TestServer ana = admin.addUser("ana");
    admin.grant(
        "ana",
        ObjectKind.CATALOG,
        "default.main",
        Privilege.USE_CATALOG,
        Privilege.USE_SCHEMA,
        Privilege.SELECT_TABLE);
    return ana;
  }

  private static TableInfo create(TestServer by, String format) {
    return by.tarn()
        .tables()
        .create(
            SCHEMA.child(format),
            TableDefinition.newBuilder(format).column("id", Type.INT).build());
  }

  /** A first load may store what it finds in the table's files, so the third request tells. */
  private static boolean isCached(TestServer caller, String request) {
    caller.ok(request);
    caller.ok(request);
    String before = hits(caller);
    caller.ok(request);
    return !hits(caller).equals(before);
  }

  private static String hits(TestServer caller) {
    return caller
        .ok("GET /metrics")
        .json()
        .asText()
        .lines()
        .filter(line -> line.startsWith("tarn_cache_hits_total"))
        .findFirst()
        .orElseThrow();
  }
}
