package dev.tarn.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Relay;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One node, whose database freezes, turns read-only, or is replaced by its standby. */
class OutagesIT {
  private static final String READY = "/api/health/ready";
  private static final String SCHEMAS = "/api/metalakes/default/catalogs/main/schemas";

  @TempDir Path folder;

  private EmbeddedPostgres primary;
  private Relay relay;

  @BeforeEach
  void start() throws IOException {
    primary = postgres("primary");
    relay = new Relay(primary.getPort());
  }

  @AfterEach
  void stop() throws IOException {
    relay.close();
    primary.close();
  }

  @Test
  void aFrozenDatabaseIsA503ForEveryRequestUntilItThaws() {
    try (Server node = node(relay.address())) {
      assertThat(Door.ICEBERG.create("kept", folder).send(node).status()).isEqualTo(200);
      assertThat(Door.ICEBERG.load("kept").send(node).status()).isEqualTo(200);

      // The write is too large for the sockets' buffers, so it is stuck in sending.
      relay.freezeAfter("stuck-here");
      CompletableFuture<Server.Answer> large =
          later(
              node,
              new Door.Request(
                  "POST",
                  SCHEMAS,
                  "{'name':'large','properties':{'stuck-here':'%s'}}"
                      .formatted("€".repeat(4_000_000))));
      assertThat(large.join().status()).isEqualTo(503);
      // More than the server has workers.
      List<CompletableFuture<Server.Answer>> calls =
          IntStream.range(0, 25)
              .boxed()
              .flatMap(i -> Stream.of(Door.values()).map(door -> door.create("t" + i, folder)))
              .map(request -> later(node, request))
              .toList();

      assertThat(calls).map(call -> call.join().status()).containsOnly(503);
      assertThat(Door.ICEBERG.load("kept").send(node).body()).contains("is not available");
      assertThat(node.get(READY).status()).isEqualTo(503);
      assertThat(node.get("/api/health/live").status()).isEqualTo(200);

      relay.thaw();
      awaitStatus(node, READY, 200);
      assertThat(node.get(SCHEMAS + "/large").status()).isEqualTo(404);
      assertThat(Door.GRAVITINO.create("t0", folder).send(node).status()).isEqualTo(200);
    }
  }

  @Test
  void aChangeThatMayHaveLandedIsNeverA503() throws SQLException {
    try (Server node = node(relay.address())) {
      assertThat(Door.ICEBERG.create("t", folder).send(node).status()).isEqualTo(200);
      // The notice comes while the server commits, well before its answer.
      run(
          primary,
          """
          CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE NOTICE ''committing''; PERFORM pg_sleep(0.5); RETURN NEW; END';
          CREATE CONSTRAINT TRIGGER tell AFTER INSERT ON commits INITIALLY DEFERRED
            FOR EACH ROW EXECUTE FUNCTION tell()
          """);

      relay.freezeAfter("committing");
      Server.Answer unknown = Door.ICEBERG.commit("t", 7).send(node);
      relay.thaw();
      awaitStatus(node, READY, 200);

      assertThat(unknown.status()).isEqualTo(500);
      assertThat(unknown.body()).contains("CommitStateUnknown", "may or may not");
      assertThat(Door.ICEBERG.load("t").send(node).body()).contains("\"a\":\"7\"");

      // This commit is answered, and then the database is lost to what the request reads next.
      run(primary, "DROP TRIGGER tell ON commits");
      relay.freezeAfter("COMMIT\0Z");
      Server.Answer cutShort =
          new Door.Request(
                  "PUT",
                  SCHEMAS + "/default/tables/t",
                  "{'updates':[{'@type':'renameColumn','oldFieldName':['id'],'newFieldName':'key'}]}")
              .send(node);
      relay.thaw();
      awaitStatus(node, READY, 200);

      assertThat(cutShort.status()).isEqualTo(500);
      assertThat(cutShort.body()).contains("cut short");
      assertThat(Door.GRAVITINO.load("t").send(node).body()).contains("\"key\"");
    }
  }

  @Test
  void aNodeLeavesAPrimaryThatTurnsReadOnlyAndWaitsForItsStandbyToBePromoted() throws Exception {
    try (Server first = node(relay.address())) {
      assertThat(first.post(SCHEMAS, "{\"name\":\"before\"}").status()).isEqualTo(200);
    }
    try (EmbeddedPostgres standby = standby();
        Server node = node(address(standby) + "," + relay.address())) {
      assertThat(node.post(SCHEMAS, "{\"name\":\"lost\"}").status()).isEqualTo(200);
      assertThat(node.get(SCHEMAS + "/lost").status()).isEqualTo(200);

      run(primary, "ALTER SYSTEM SET default_transaction_read_only = on");
      run(primary, "SELECT pg_reload_conf()");
      awaitStatus(node, READY, 503);
      assertThat(node.post(SCHEMAS, "{\"name\":\"after\"}").status()).isEqualTo(503);

      run(standby, "SELECT pg_promote()");
      awaitStatus(node, READY, 200);
      assertThat(node.post(SCHEMAS, "{\"name\":\"after\"}").status()).isEqualTo(200);
      assertThat(node.get(SCHEMAS + "/before").status()).isEqualTo(200);
      assertThat(node.get(SCHEMAS + "/lost").status()).isEqualTo(404);
    }
  }

  @Test
  void aNodeFindsThePromotedStandbyWhileTheOldPrimaryStaysFrozen() throws Exception {
    node(relay.address()).close();
    try (EmbeddedPostgres standby = standby();
        Server node = node(relay.address() + "," + address(standby))) {
      relay.freeze();
      run(standby, "SELECT pg_promote()");

      awaitStatus(node, READY, 200);
      Cluster.await(() -> Door.GRAVITINO.create("t", folder).send(node).status() == 200);
    }
  }

  @Test
  void aNodeForgetsWhatAFailoverLostEvenIfNoneOfItsRequestsFailed() throws Exception {
    node(relay.address()).close();
    try (EmbeddedPostgres standby = standby();
        Server node = node(relay.address())) {
      assertThat(node.post(SCHEMAS, "{\"name\":\"lost\"}").status()).isEqualTo(200);
      assertThat(node.get(SCHEMAS + "/lost").status()).isEqualTo(200);
      run(standby, "SELECT pg_promote()");
      // This commit takes the number that the lost one had.
      try (Server other = node(address(standby), Files.createDirectory(folder.resolve("other")))) {
        assertThat(other.post(SCHEMAS, "{\"name\":\"kept\"}").status()).isEqualTo(200);
      }

      relay.redirect(standby.getPort());
      primary.close();

      awaitStatus(node, SCHEMAS + "/kept", 200);
      assertThat(node.get(SCHEMAS + "/lost").status()).isEqualTo(404);
    }
  }

  private Server node(String hosts) {
    return node(hosts, folder);
  }

  private static Server node(String hosts, Path home) {
    return new Shell(home)
        .export("TARN_STORE", "jdbc:postgresql://" + hosts + "/postgres?user=postgres")
        .serve();
  }

  /** A copy of the primary that follows it no further, as a standby that lags does. */
  private EmbeddedPostgres standby() throws IOException {
    primary.close();
    new Shell(folder).run("cp -a primary standby").succeeded();
    Files.createFile(folder.resolve("standby/standby.signal"));
    primary = postgres("primary");
    relay.redirect(primary.getPort());
    return postgres("standby");
  }

  private EmbeddedPostgres postgres(String name) throws IOException {
    return Cluster.postgres(folder.resolve(name), 0);
  }

  private static String address(EmbeddedPostgres server) {
    return "127.0.0.1:" + server.getPort();
  }

  private static void run(EmbeddedPostgres server, String sql) throws SQLException {
    try (Connection connection = server.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static CompletableFuture<Server.Answer> later(Server node, Door.Request request) {
    return CompletableFuture.supplyAsync(
        () -> request.send(node), task -> new Thread(task).start());
  }

  private static void awaitStatus(Server node, String path, int status) {
    Cluster.await(() -> node.get(path).status() == status);
  }
}
