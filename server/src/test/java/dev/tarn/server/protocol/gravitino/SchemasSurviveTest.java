package dev.tarn.server.protocol.gravitino;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.gravitino.GravitinoColumns;
import dev.tarn.json.unity.UnityColumns;
import dev.tarn.server.RandomColumns;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A random nested schema survives each protocol and format, or is refused by name. */
@TestInstance(Lifecycle.PER_CLASS)
class SchemasSurviveTest {
  private static final int SEEDS = 80;
  private static final Name SCHEMA = Name.of("default", "main", "default");
  private static final String GRAVITINO = "/api/metalakes/default/catalogs/main/schemas/default";
  private static final String UNITY = "/api/2.1/unity-catalog/tables";
  private static final String ICEBERG = "/iceberg/v1/main/namespaces/default";

  private TestServer server;
  private Tarn tarn;

  @BeforeAll
  void start(@TempDir Path folder) {
    server = new TestServer(folder);
    tarn = Tarn.connect(server.url());
  }

  @AfterAll
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({"iceberg, 2", "iceberg, 3", "delta, ", "parquet, "})
  void inATable(String format, String version) {
    int accepted = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      List<Column> columns = columns(seed);
      String name = format + version + "_" + seed;
      ObjectNode request = request(name, columns);
      request
          .putObject("properties")
          .put("format", format)
          .put("format-version", requireNonNullElse(version, "none"));
      TestServer.Answer answer = server.send("POST " + GRAVITINO + "/tables", request.toString());
      if (answer.status() != 200) {
        assertRefusedByName(answer, "/message", columns);
        continue;
      }
      accepted++;
      assertThat(RandomColumns.meaning(tarn.tables().load(SCHEMA.child(name)).columns()))
          .as(name)
          .isEqualTo(columns);
      assertThat(server.ok("GET " + GRAVITINO + "/tables/" + name).json().at("/table/columns"))
          .isEqualTo(request.get("columns"));
      assertSameThroughUnity(name, columns);
      if (format.equals("iceberg")) {
        ObjectNode copy = Json.object().put("name", name + "_copy");
        copy.set(
            "schema",
            server.ok("GET " + ICEBERG + "/tables/" + name).json().at("/metadata/schemas/0"));
        copy.putObject("properties").put("format-version", version);
        server.send("POST " + ICEBERG + "/tables", copy.toString());
        assertThat(
                RandomColumns.meaning(tarn.tables().load(SCHEMA.child(name + "_copy")).columns()))
            .as(name)
            .isEqualTo(columns);
      }
    }
    assertThat(accepted).isBetween(SEEDS / 3, format.equals("parquet") ? SEEDS : SEEDS - 5);
  }

  @Test
  void inAView() {
    int shownToIceberg = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      List<Column> columns = columns(seed);
      String name = "view_" + seed;
      ObjectNode request = request(name, columns);
      request
          .putArray("representations")
          .addObject()
          .put("type", "sql")
          .put("dialect", "spark")
          .put("sql", "SELECT 1");

      assertThat(
              server
                  .send("POST " + GRAVITINO + "/views", request.toString())
                  .json()
                  .at("/view/columns"))
          .isEqualTo(request.get("columns"));
      assertThat(tarn.views().load(SCHEMA.child(name)).query().columns()).isEqualTo(columns);
      assertSameThroughUnity(name, columns);
      TestServer.Answer iceberg = server.call("GET " + ICEBERG + "/views/" + name);
      if (iceberg.status() == 200) {
        shownToIceberg++;
        assertThat(
                iceberg
                    .json()
                    .at("/metadata/schemas/0/fields")
                    .valueStream()
                    .map(field -> field.get("name").asText()))
            .containsExactlyElementsOf(columns.stream().map(Column::name).toList());
      } else {
        assertRefusedByName(iceberg, "/error/message", columns);
      }
    }
    assertThat(shownToIceberg).isBetween(SEEDS / 3, SEEDS - 5);
  }

  private void assertSameThroughUnity(String name, List<Column> columns) {
    List<Column> shown =
        UnityColumns.readAny(
            Fields.of(server.ok("GET " + UNITY + "/main.default." + name).json(), "")
                .objects("columns"));
    // What Spark has no type for keeps its text, and so is external to Unity.
    UnaryOperator<Type> carried =
        type ->
            type instanceof Type.Union || type instanceof Type.Opaque
                ? new Type.Opaque(Type.Kind.EXTERNAL, type.toString())
                : type;
    assertThat(RandomColumns.meaning(shown))
        .as(name)
        .isEqualTo(RandomColumns.meaning(columns, carried));
  }

  private static void assertRefusedByName(
      TestServer.Answer answer, String message, List<Column> columns) {
    assertThat(answer.status()).as(answer.text(message)).isEqualTo(400);
    assertThat(answer.text(message))
        .containsAnyOf(columns.stream().map(Column::name).toArray(String[]::new));
  }

  private static List<Column> columns(int seed) {
    return new RandomColumns(new Random(seed * 7919L), 5).columns(3);
  }

  private static ObjectNode request(String name, List<Column> columns) {
    return Json.object().put("name", name).set("columns", GravitinoColumns.write(columns));
  }
}
