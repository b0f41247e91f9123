package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Outcome;
import dev.tarn.acceptance.Relay;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to catalogs while their sources are away, on a server whose log is then read. */
class OutageIT {
  @Test
  void aDeadSourceIsA502ThatNamesItsCatalogAndARestartGoesUnnoticed(@TempDir Path folder) {
    Map<String, Service> sources = new TreeMap<>();
    try (Server server = new Shell(folder).serve();
        Tarn tarn = Tarn.connect(server.url())) {
      for (CatalogDefinition definition : Definitions.all()) {
        SharedServers.SERVICES.stream()
            .filter(service -> definition.properties().toString().contains(service.address()))
            .forEach(
                service -> {
                  String name = SharedServers.fresh("source");
                  sources.put(name, service);
                  for (String catalog : List.of(name, name + "_idle")) {
                    Definitions.askTheSource(
                        tarn, tarn.catalogs().create(catalog(catalog), definition).name());
                  }
                });
      }
      assertThat(Set.copyOf(sources.values())).hasSameSizeAs(SharedServers.SERVICES);

      SharedServers.SERVICES.parallelStream().forEach(Service::stop);
      sources.forEach(
          (name, service) -> {
            Server.Answer answer =
                server.get(
                    "/api/metalakes/default/catalogs/"
                        + name
                        + "/schemas"
                        + (service instanceof KafkaService ? "/default/topics" : ""));
            assertThat(answer.status()).as(answer.body()).isEqualTo(502);
            assertThat(answer.body()).contains(name).doesNotContain(SqlService.PASSWORD);
          });
      assertThat(tarn.schemas().load(catalog("main").child("default")).name().last())
          .isEqualTo("default");

      SharedServers.SERVICES.parallelStream().forEach(Service::start);
      for (String name : sources.keySet()) {
        Definitions.askTheSource(tarn, catalog(name));
        Definitions.askTheSource(tarn, catalog(name + "_idle"));
      }
      assertThat(server.stop().err())
          .contains(sources.keySet())
          .doesNotContain(SqlService.PASSWORD);
    }
  }

  @Test
  void aSourceThatHangsHoldsUpNoOtherCatalog() throws Exception {
    Tarn tarn = SharedServers.TARN;
    Name working =
        tarn.catalogs()
            .create(catalog(SharedServers.fresh("working")), Definitions.postgresql())
            .name();
    ExecutorService callers = Executors.newCachedThreadPool();
    List<Socket> unanswered = new ArrayList<>();
    List<CompletableFuture<Server.Answer>> calls;
    try (ServerSocket mute = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String hung = SharedServers.fresh("hung");
      tarn.catalogs()
          .create(
              catalog(hung),
              Definitions.of(
                  "hive", Map.of("metastore.uris", "thrift://127.0.0.1:" + mute.getLocalPort())));
      // More calls than the server has workers.
      calls =
          Stream.generate(
                  () ->
                      CompletableFuture.supplyAsync(
                          () ->
                              SharedServers.SERVER.get(
                                  "/api/metalakes/default/catalogs/" + hung + "/schemas"),
                          callers))
              .limit(100)
              .toList();
      unanswered.add(mute.accept());
      CompletableFuture.anyOf(calls.toArray(CompletableFuture[]::new)).join();

      assertThat(tarn.schemas().load(working.child("public")).name().last()).isEqualTo("public");
      assertThat(tarn.schemas().load(catalog("main").child("default")).name().last())
          .isEqualTo("default");
      assertThat(calls).anyMatch(call -> !call.isDone());
    } finally {
      for (Socket socket : unanswered) {
        socket.close();
      }
      callers.shutdown();
    }
    assertThat(calls).map(call -> call.join().status()).containsOnly(502);
    tarn.catalogs().drop(working, DropMode.FORCE);
  }

  /** Without a limit on its login, a call outlasts the minute that this client waits. */
  @Test
  void aFrozenDatabaseIsA502UntilItThaws() throws Exception {
    try (Relay postgres = new Relay(SharedServers.POSTGRES.port);
        Relay mysql = new Relay(SharedServers.MYSQL.port)) {
      List<String> paths =
          List.of(
              schemasBehind(postgres, Definitions.postgresql(), "jdbc-url"),
              schemasBehind(postgres, Definitions.lakehouse("iceberg", "jdbc"), "uri"),
              schemasBehind(postgres, Definitions.lakehouse("paimon", "jdbc"), "uri"),
              schemasBehind(mysql, Definitions.mysql(), "jdbc-url"));

      List.of(postgres, mysql).forEach(Relay::freeze);
      assertThat(statusesOf(paths)).containsOnly(502);

      List.of(postgres, mysql).forEach(Relay::thaw);
      assertThat(statusesOf(paths)).containsOnly(200);
    }
  }

  @Test
  void registeringDoesNotConnectButTestingAndTheCommandLineDo() {
    String url =
        "jdbc:postgresql://127.0.0.1:%s/sales?password=in-the-url".formatted(Service.freePort());
    String catalogs = "/api/metalakes/default/catalogs";
    String body =
        """
        {"name": "absent", "type": "RELATIONAL", "provider": "jdbc-postgresql", "properties": {"jdbc-url": "%s",
         "jdbc-password": "in-a-property", "gravitino.bypass.fs.s3a.secret.key": "in-a-bypass"}}
        """
            .formatted(url);

    Server.Answer tested = SharedServers.SERVER.post(catalogs + "/testConnection", body);
    Server.Answer created = SharedServers.SERVER.post(catalogs, body);
    Server.Answer used = SharedServers.SERVER.get(catalogs + "/absent/schemas");
    Outcome warned =
        SharedServers.SHELL.run(
            "tarn catalog create --name warned --provider jdbc-postgresql --properties '{\"jdbc-url\": \"%s\"}'"
                .formatted(url));

    assertThat(tested.body()).contains("1007", "absent");
    assertThat(created.status()).isEqualTo(200);
    assertThat(used.status()).isEqualTo(502);
    assertThat(warned.succeeded().err()).contains("Warning", "warned");
    assertThat(
            List.of(
                tested.body(),
                created.body(),
                used.body(),
                warned.out(),
                warned.err(),
                SharedServers.SERVER.get(catalogs + "?details=true").body(),
                SharedServers.SERVER.get("/api/2.1/unity-catalog/catalogs").body()))
        .allSatisfy(
            said -> assertThat(said).doesNotContain("in-the-url", "in-a-property", "in-a-bypass"));
  }

  /** Registers a catalog that reaches its database through a relay, and gives its list's path. */
  private static String schemasBehind(Relay relay, CatalogDefinition direct, String property) {
    String name = SharedServers.fresh("relayed");
    String url = direct.properties().get(property).replaceFirst("//[^/]+", "//" + relay.address());
    SharedServers.TARN.catalogs().create(catalog(name), Definitions.with(direct, property, url));
    return "/api/metalakes/default/catalogs/" + name + "/schemas";
  }

  private static List<Integer> statusesOf(List<String> paths) {
    List<CompletableFuture<Server.Answer>> calls =
        paths.stream()
            .map(
                path ->
                    CompletableFuture.supplyAsync(
                        () -> SharedServers.SERVER.get(path), task -> new Thread(task).start()))
            .toList();
    return calls.stream().map(call -> call.join().status()).toList();
  }

  private static Name catalog(String name) {
    return Name.of(Tarn.DEFAULT_METALAKE, name);
  }
}
