package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.Session;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.delta.DeltaRequest;
import dev.tarn.json.delta.RatifiedCommit;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagedTablesTest {
  private static final Name TABLE = SCHEMA.child("t");

  @TempDir Path folder;

  private record Staged(UUID id, Location location) {}

  @Test
  void aStagedTableThatIsNeverCreatedIsPurgedAfterAWeek() throws IOException {
    Staged abandoned;
    Staged kept;
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      abandoned = stage(lake.tarn, TABLE);
      kept = stage(lake.tarn, TABLE);
    }
    try (TestLakehouse lake = new TestLakehouse(folder, 6)) {
      lake.lakehouse.tidy(() -> false);
      assertThat(abandoned.location().toPath()).exists();
      assertThat(lake.tarn.trash().list()).isEmpty();
      create(lake.tarn, TABLE, kept);
    }
    try (TestLakehouse lake = new TestLakehouse(folder, 8)) {
      lake.lakehouse.tidy(() -> false);

      assertThat(abandoned.location().toPath()).doesNotExist();
      assertThat(kept.location().toPath()).isNotEmptyDirectory();
      assertThat(lake.tarn.activity().changes(0, 100).toString())
          .contains(kept.id().toString())
          .doesNotContain(abandoned.id().toString());
      assertThatThrownBy(() -> create(lake.tarn, SCHEMA.child("late"), abandoned))
          .isInstanceOf(NotFoundException.class)
          .hasMessageContaining("Stage");
    }
  }

  @Test
  void theFilesOfAnIcebergCreateThatIsNeverCommittedGoToo() throws IOException {
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      String metadata =
          lake.tarn
              .tableDocuments("iceberg")
              .stage(TABLE, "{\"schema\":{\"type\":\"struct\",\"fields\":[]}}")
              .text();
      Path plot = Location.parse(TableMetadataParser.fromJson(metadata).location()).toPath();
      Files.writeString(Files.createDirectories(plot).resolve("rows.parquet"), "An engine's");
    }
    try (TestLakehouse lake = new TestLakehouse(folder, 8)) {
      lake.lakehouse.tidy(() -> false);

      assertThat(folder.resolve("warehouse")).isEmptyDirectory();
    }
  }

  @Test
  void aStagedTableHoldsItsFolderButNeitherItsNameNorItsSchema() throws IOException {
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      Staged staged = stage(lake.tarn, TABLE);

      assertThatThrownBy(
              () -> lake.createDelta(SCHEMA.child("squatter"), staged.location().toPath()))
          .hasMessageContaining("overlaps");
      lake.createDelta(TABLE, null);
      assertThatThrownBy(() -> create(lake.tarn, TABLE, staged))
          .isInstanceOf(AlreadyExistsException.class);
      lake.tarn.tables().drop(TABLE);
      lake.tarn.schemas().drop(SCHEMA, false);
      assertThat(lake.tarn.stagedTables().find(staged.id())).isEmpty();
    }
  }

  @Test
  void onlyWhoeverStagedATableCreatesItAndOnlyOnce() throws IOException {
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      Staged staged = stage(lake.tarn, TABLE);
      Session other = lake.lakehouse.as(Caller.administrator("intern", "test"));

      assertThatThrownBy(() -> create(other, TABLE, staged)).isInstanceOf(ForbiddenException.class);
      assertThatThrownBy(() -> other.stagedTables().find(staged.id()))
          .isInstanceOf(ForbiddenException.class);
      assertThatThrownBy(
              () -> create(lake.tarn, TABLE, new Staged(UUID.randomUUID(), staged.location())))
          .isInstanceOf(InvalidArgumentException.class);
      create(lake.tarn, TABLE, staged);
      assertThatThrownBy(() -> create(lake.tarn, SCHEMA.child("twin"), staged))
          .hasMessageContaining("already been created");
    }
  }

  @Test
  void aTranslatedCommitCannotNameAFileOutsideTheLog() throws Exception {
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      Staged staged = stage(lake.tarn, TABLE);
      create(lake.tarn, TABLE, staged);
      String request = ratify(staged, new RatifiedCommit(1, 1, "../../other.json", 1, 1));

      assertThatThrownBy(() -> lake.tarn.commits().commit(TABLE, request))
          .hasMessageContaining("not a path");
    }
  }

  @Test
  void unpublishedCommitsSurviveADropAndAnUndropAndTheFolderGoesWithThePurge() throws IOException {
    Staged staged;
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      staged = stage(lake.tarn, TABLE);
      create(lake.tarn, TABLE, staged);
      RatifiedCommit commit = new RatifiedCommit(1, 1, "a b.json", 1, 1);
      String before = lake.tarn.commits().commit(TABLE, ratify(staged, commit)).text();
      lake.tarn.tables().drop(TABLE);

      Name restored = lake.tarn.trash().restore(staged.id(), "back").name();

      assertThat(lake.tarn.commits().load(restored).text()).isEqualTo(before).contains("a b.json");
      lake.tarn.tables().drop(restored);
    }
    try (TestLakehouse lake = new TestLakehouse(folder, 8)) {
      lake.lakehouse.tidy(() -> false);
      assertThat(staged.location().toPath()).doesNotExist();
    }
  }

  private static Staged stage(Session tarn, Name name) throws IOException {
    Fields offer = fields(tarn.tableDocuments("delta").stage(name, "").text());
    Location location = Location.parse(offer.text("location"));
    Files.createDirectories(location.toPath().resolve("_delta_log"));
    return new Staged(UUID.fromString(offer.text("table-id")), location);
  }

  private static void create(Session tarn, Name name, Staged staged) {
    TableDefinition table =
        TableDefinition.of("delta", List.of())
            .withLocation(staged.location().toString())
            .withProperties(Map.of("io.unitycatalog.tableId", staged.id().toString()));
    String request = new DeltaRequest.CreateStaged(table).text();
    tarn.tableDocuments("delta").commit(List.of(new TableDocuments.Request(name, true, request)));
  }

  private static String ratify(Staged staged, RatifiedCommit commit) {
    return new DeltaRequest.Ratify(staged.id(), commit, null, null, null).text();
  }

  private static Fields fields(String json) {
    return Fields.of(Json.parse(json.getBytes(UTF_8), "The text"), "");
  }
}
