package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Answers are kept and given again. Each test asks twice first, so that there is one to go stale.
 */
class FreshnessTest extends Served {
  private static final Name SCHEMA = Name.of("default", "main", "default");
  private static final String UNITY = "GET /api/2.1/unity-catalog/tables/main.default.t";
  private static final String ICEBERG = "GET /iceberg/v1/main/namespaces/default/tables";

  private Tarn tarn;

  @BeforeEach
  void connect() {
    tarn = server.tarn();
  }

  @Test
  void aChangeAboveATableShowsAtOnce() {
    create(tarn, "iceberg", null);
    assertThat(twice(ICEBERG).all("name")).containsExactly("t");
    twice(ICEBERG + "/t");

    tarn.tables()
        .create(
            SCHEMA.child("u"),
            TableDefinition.newBuilder("iceberg").column("id", Type.INT).build());
    assertThat(twice(ICEBERG).all("name")).containsExactly("t", "u");
    tarn.catalogs().setInUse(SCHEMA.parent(), false);
    assertThat(server.call(ICEBERG + "/t").status()).isEqualTo(403);
    tarn.catalogs().setInUse(SCHEMA.parent(), true);
    twice(ICEBERG + "/t");
    tarn.schemas().alter(SCHEMA, List.of(Change.rename("other")));
    assertThat(server.call(ICEBERG + "/t").status()).isEqualTo(404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "paimon"})
  void aChangeThatAnotherWriterMadeToTheFilesShowsAtOnce(String format) {
    String location = folder.resolve("t").toString();
    create(tarn, format, location);
    twice(UNITY);

    try (Tarn another = Tarn.open(folder.resolve("another"))) {
      another
          .tables()
          .alter(
              create(another, format, location).name(),
              List.of(TableChange.addColumn("added", Type.INT)));
    }

    assertThat(server.ok(UNITY).text("/columns/1/name")).isEqualTo("added");
  }

  @Test
  void aMetadataFileThatIsDeletedIsMissed() throws IOException {
    create(tarn, "iceberg", null);

    Files.delete(Location.parseLiteral(twice(ICEBERG + "/t").text("/metadata-location")).toPath());

    assertThat(server.call(ICEBERG + "/t").status()).isEqualTo(404);
  }

  @Test
  void noReadIsOlderThanAWriteThatWasAcknowledgedOrAReadThatCameBefore() {
    Name table = create(tarn, "csv", null).name();
    AtomicInteger floor = new AtomicInteger();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () ->
                IntStream.rangeClosed(1, 150)
                    .forEach(
                        step -> {
                          tarn.tables()
                              .alter(
                                  table,
                                  List.of(Change.setProperty("step", Integer.toString(step))));
                          floor.accumulateAndGet(step, Math::max);
                        }),
            task -> new Thread(task).start());

    Stream.generate(
            () ->
                CompletableFuture.runAsync(
                    () -> {
                      while (!writer.isDone()) {
                        int known = floor.get();
                        int read = server.ok(UNITY).json().at("/properties/step").asInt();
                        assertThat(read).isGreaterThanOrEqualTo(known);
                        floor.accumulateAndGet(read, Math::max);
                      }
                    },
                    task -> new Thread(task).start()))
        .limit(3)
        .toList()
        .forEach(CompletableFuture::join);

    writer.join();
  }

  private TestServer.Answer twice(String request) {
    TestServer.Answer first = server.ok(request);
    assertThat(server.ok(request).json()).isEqualTo(first.json());
    return first;
  }

  private static TableInfo create(Tarn in, String format, String location) {
    return in.tables()
        .create(
            SCHEMA.child("t"),
            TableDefinition.of(format, List.of(Column.of("id", Type.INT))).withLocation(location));
  }
}
