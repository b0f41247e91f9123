package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TableKind.DELTA;
import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.acceptance.maintenance.Lake.Store;
import dev.tarn.api.TableChange;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.progress.Progress;
import dev.tarn.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to optimizing a Delta table. */
class OptimizeDeltaIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @TempDir Path scratch;

  @Test
  void streamsAndTheChangeFeedSeeNothing() throws IOException {
    TestTable table =
        LAKE.create(
                Store.DISK,
                DELTA,
                DELTA
                    .define()
                    .option("delta.appendOnly", "true")
                    .option("delta.enableChangeDataFeed", "true")
                    .option("delta.enableRowTracking", "true"))
            .fill(2, 2);

    long version = table.run(Optimize.DEFAULT).version();

    for (String kind : List.of("add", "remove")) {
      assertThat(OtherEngines.actions(table, version, kind))
          .isNotEmpty()
          .allMatch(action -> !action.get("dataChange").asBoolean());
    }
    assertThat(OtherEngines.actions(table, version, "cdc")).isEmpty();
    assertThat(OtherEngines.actions(table, version, "commitInfo").get(0).get("tags"))
        .hasToString("{\"delta.rowTracking.preserved\":\"true\"}");
    assertThat(checkpoint(table, version)).exists();
  }

  @Test
  void aCatalogManagedTableIsPublishedBeforeItsCheckpoint() throws IOException {
    TestTable table = LAKE.create(TableKind.CATALOG_MANAGED_DELTA).fill(2, 2);

    long version = table.run(Optimize.DEFAULT).version();

    assertThat(OtherEngines.actions(table, version, "remove")).hasSize(2);
    assertThat(checkpoint(table, version)).exists();
  }

  @Test
  void constraintsAndGeneratedColumnsAreNoObstacleAndStay() throws IOException {
    TestTable table = LAKE.create(DELTA).fill(2, 2);
    ObjectNode metadata = OtherEngines.actions(table, 0, "metaData").get(0);
    metadata.withObjectProperty("configuration").put("delta.constraints.small", "id < 99");
    JsonNode schema = Json.parse(metadata.get("schemaString").asText().getBytes(UTF_8), "A schema");
    schema
        .withObject("/fields/0/metadata")
        .put("delta.identity.start", 0)
        .put("delta.identity.step", 1)
        .put("delta.identity.allowExplicitInsert", true);
    schema.withObject("/fields/2/metadata").put("delta.generationExpression", "'note ' || id");
    OtherEngines.commitActions(
        table,
        "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":6}}\n{\"metaData\":%s}\n"
            .formatted(metadata.put("schemaString", schema.toString())));

    long version = table.run(Optimize.DEFAULT).version();

    assertThat(table.files()).hasSize(1);
    assertThat(Libraries.rows(table, scratch)).isEqualTo(rows(0, 4));
    assertThat(checkpointed(table, version, "metaData"))
        .contains("id < 99", "delta.generationExpression", "delta.identity.start");
    assertThatThrownBy(() -> table.append(rows(4, 5))).hasMessageContaining("CHECK constraint");
  }

  @Test
  void skipsATableWithAFeatureThatItDoesNotKnow() throws IOException {
    TestTable table = LAKE.create(DELTA).fill(2, 2);
    OtherEngines.commitActions(
        table,
        "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":7,\"writerFeatures\":[\"fromTheFuture\"]}}\n");

    MaintenanceReport report = table.run(Optimize.DEFAULT);

    assertThat(report.outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(report.notes()).singleElement().asString().contains("fromTheFuture");
  }

  @Test
  void columnsThatWereRenamedDroppedOrAddedKeepTheirValues() throws IOException {
    TestTable table = LAKE.create(DELTA, "part").fill(1, 2);
    LAKE.tarn()
        .tables()
        .alter(
            table.name,
            List.of(
                TableChange.renameColumn("id", "number"),
                TableChange.dropColumn("note"),
                TableChange.addColumn("size", Type.INT),
                TableChange.setOption("delta.targetFileSize", "1gb")));
    table.append(List.of(Row.of(2, "even", 7)));
    List<Row> before = table.read();

    assertThat(table.run(Optimize.DEFAULT).after().files()).isEqualTo(2);

    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(before);
    assertThat(table.info().properties()).containsEntry("delta.targetFileSize", "1gb");
  }

  /** Spark reads a time without an offset in its session's zone. */
  @Test
  void aPartitionKeepsItsSpelling() throws IOException {
    TestTable table =
        LAKE.create(Store.DISK, DELTA, DELTA.define("at").column("at", Type.TIMESTAMP));
    for (int id = 0; id < 2; id++) {
      long version = table.append(List.of(Row.of(id, "a", "b", Instant.EPOCH)));
      ObjectNode add = OtherEngines.actions(table, version, "add").get(0);
      add.withObjectProperty("partitionValues").put("at", "1970-01-01 00:00:00");
      OtherEngines.commitActions(table, "{\"add\":%s}\n".formatted(add));
    }

    long version = table.run(Optimize.DEFAULT).version();

    assertThat(OtherEngines.actions(table, version, "add"))
        .singleElement()
        .extracting(add -> add.at("/partitionValues/at").asText())
        .isEqualTo("1970-01-01 00:00:00");
  }

  @Test
  void neitherTheLastCommitNorItsCheckpointHasTheBoundsOfARemovedFile() throws IOException {
    TestTable table = LAKE.create(DELTA);
    ObjectNode add =
        OtherEngines.actions(table, table.append(List.of(Row.of(0, "a", "secret"))), "add").get(0);
    table.append(rows(1, 2));
    OtherEngines.commitActions(
        table,
        "{\"remove\":%s}\n".formatted(add.put("deletionTimestamp", System.currentTimeMillis())));

    long version = table.run(Optimize.DEFAULT).version();

    assertThat(OtherEngines.actions(table, version, "remove")).isEmpty();
    assertThat(checkpointed(table, version, "remove"))
        .contains(add.get("path").asText())
        .doesNotContain("secret");
  }

  private static Path checkpoint(TestTable table, long version) {
    return table.folder.toPath().resolve("_delta_log/%020d.checkpoint.parquet".formatted(version));
  }

  private static String checkpointed(TestTable table, long version, String action) {
    String query = "SELECT %s::VARCHAR FROM '%s'".formatted(action, checkpoint(table, version));
    try (DuckDb database = DuckDb.open()) {
      return database.run(query, Progress.NONE, row -> row.getString(1)).toString();
    } catch (Declined e) {
      throw new AssertionError(e);
    }
  }
}
