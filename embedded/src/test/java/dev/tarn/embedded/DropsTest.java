package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static dev.tarn.embedded.TestLakehouse.folderOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.activity.FileFate;
import dev.tarn.api.activity.Trash;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DropsTest {
  @TempDir Path folder;
  private TestLakehouse lake;

  @BeforeEach
  void open() {
    lake = new TestLakehouse(folder, 0);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void aCatalogComesBackWholeOnTheSixthDay() {
    TableInfo table = lake.createDelta(SCHEMA.child("t"), null);
    UUID catalog = lake.tarn.catalogs().load(SCHEMA.parent()).id();
    lake.tarn.catalogs().drop(SCHEMA.parent(), DropMode.FORCE);
    tidyOnDay(6);

    assertThatThrownBy(() -> lake.tarn.tables().loadById(table.id()))
        .isInstanceOf(NotFoundException.class);
    assertThat(lake.tarn.trash().list()).extracting(Trash.Item::id).containsExactly(catalog);
    lake.tarn.trash().restore(catalog, null);

    assertThat(lake.tarn.tables().load(table.name())).isEqualTo(table);
    assertThat(folderOf(table).resolve("_delta_log")).isNotEmptyDirectory();
  }

  @Test
  void afterSevenDaysOnlyManagedFilesGo() {
    Name schema = SCHEMA.parent().child("s");
    lake.tarn
        .schemas()
        .create(schema, new SchemaDefinition(null, Map.of(), folder.resolve("s").toString()));
    TableInfo managed = lake.createDelta(schema.child("managed"), null);
    TableInfo external = lake.createDelta(schema.child("external"), folder.resolve("s/ext"));
    TableInfo neighbour = lake.createDelta(SCHEMA.child("neighbour"), null);
    assertThat(folderOf(managed)).isEqualTo(folder.resolve("s").resolve(managed.id().toString()));

    lake.tarn.schemas().drop(schema, true);
    tidyOnDay(7);

    assertThat(folderOf(managed)).doesNotExist();
    assertThat(folderOf(external)).isNotEmptyDirectory();
    assertThat(folderOf(neighbour)).isNotEmptyDirectory();
    assertThat(lake.tarn.trash().list()).isEmpty();
    assertThat(lake.store.get(managed.id())).isEmpty();
  }

  @Test
  void aDroppedManagedFolderThatWasRegisteredAgainIsKeptForGood() {
    TableInfo managed = lake.createDelta(SCHEMA.child("t"), null);
    lake.tarn.tables().drop(managed.name());
    lake.createDelta(SCHEMA.child("rescued"), folderOf(managed));
    lake.tarn.tables().drop(SCHEMA.child("rescued"));

    tidyOnDay(30);

    assertThat(lake.store.get(managed.id())).isEmpty();
    assertThat(folderOf(managed)).isNotEmptyDirectory();
  }

  @Test
  void aRestoreIsRefusedWhileItsNameOrAnyLocationInItIsTaken() {
    Name schema = SCHEMA.parent().child("s");
    UUID id = lake.tarn.schemas().create(schema, SchemaDefinition.empty()).id();
    lake.createDelta(schema.child("t"), folder.resolve("t"));
    lake.tarn.schemas().drop(schema, true);
    lake.tarn.schemas().create(schema, SchemaDefinition.empty());
    lake.createDelta(SCHEMA.child("usurper"), folder.resolve("t"));

    assertThatThrownBy(() -> lake.tarn.trash().restore(id, null))
        .isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(() -> lake.tarn.trash().restore(id, "old"))
        .hasMessageContaining("overlaps that of table main.default.usurper");

    lake.tarn.tables().drop(SCHEMA.child("usurper"));
    assertThat(
            lake.tarn
                .tables()
                .load(lake.tarn.trash().restore(id, "old").name().child("t"))
                .columns())
        .hasSize(1);
  }

  @Test
  void aPurgeThatIsCutShortIsPastRestoringAndResumes() {
    Name other = SCHEMA.child("nested");
    lake.tarn.schemas().create(other, SchemaDefinition.empty());
    List<TableInfo> tables =
        List.of(
            lake.createDelta(other.child("a"), null), lake.createDelta(SCHEMA.child("b"), null));
    UUID schema = lake.tarn.schemas().load(SCHEMA).id();
    lake.tarn.schemas().drop(SCHEMA, true);
    restartOnDay(8);
    lake.lakehouse.tidy(() -> true);

    TableInfo left = tables.get(1);
    assertThat(folderOf(left)).exists();
    assertThatThrownBy(() -> lake.tarn.trash().restore(schema, null))
        .isInstanceOf(InvalidArgumentException.class);
    lake.tarn.schemas().create(SCHEMA, SchemaDefinition.empty());
    assertThatThrownBy(() -> lake.createDelta(SCHEMA.child("late"), folderOf(left)))
        .hasMessageContaining("being deleted");

    tidyOnDay(8);
    assertThat(folder.resolve("warehouse")).isEmptyDirectory();
    assertThat(lake.store.get(schema)).isEmpty();
  }

  @Test
  void aTableWhoseFolderWasDeletedByHandStillLoadsAndDrops() {
    TableInfo table = lake.createDelta(SCHEMA.child("t"), null);
    CatalogStorage.local().deleteTree(Location.of(folderOf(table)));

    assertThat(lake.tarn.tables().load(table.name())).isEqualTo(table);
    lake.tarn.tables().drop(table.name());
    tidyOnDay(7);
    assertThat(lake.store.get(table.id())).isEmpty();
  }

  @Test
  void anIcebergTableLosesOnlyItsOwnFilesAndOnlyIfPurged() throws IOException {
    TableDefinition managed = TableDefinition.of("iceberg", TestLakehouse.COLUMNS);
    TableInfo dropped = lake.tarn.tables().create(SCHEMA.child("dropped"), managed);
    TableInfo purged = lake.tarn.tables().create(SCHEMA.child("purged"), managed);
    TableInfo external =
        lake.tarn
            .tables()
            .create(
                SCHEMA.child("external"), managed.withLocation(folder.resolve("ext").toString()));
    lake.tarn.rows(external).append(List.of(Row.of(1L)).iterator());
    Path bystander = Files.writeString(folderOf(external).resolve("notes.txt"), "mine");
    lake.tarn.tables().drop(dropped.name());
    lake.tarn.tables().purge(purged.name());
    lake.tarn.tables().purge(external.name());

    tidyOnDay(7);

    assertThat(folderOf(dropped).resolve("metadata")).isNotEmptyDirectory();
    assertThat(folderOf(purged)).doesNotExist();
    try (Stream<Path> left = Files.walk(folderOf(external))) {
      assertThat(left.filter(Files::isRegularFile)).containsExactly(bystander);
    }
  }

  @Test
  void anIcebergTableDroppedWithoutPurgeStaysOnRecordUntilAPurgeByHandDeletesItsFiles() {
    TableInfo table =
        lake.tarn
            .tables()
            .create(SCHEMA.child("t"), TableDefinition.of("iceberg", TestLakehouse.COLUMNS));
    UUID schema = lake.tarn.schemas().load(SCHEMA).id();
    lake.tarn.tables().drop(table.name());
    lake.tarn.schemas().drop(SCHEMA, false);

    tidyOnDay(30);
    assertThat(lake.tarn.trash().list())
        .extracting(Trash.Item::id, Trash.Item::purgeAt)
        .containsExactly(tuple(schema, null));
    assertThat(folderOf(table)).isNotEmptyDirectory();

    assertThat(lake.tarn.trash().purge(schema).folders())
        .containsExactly(new Trash.Folder(table.location(), FileFate.DELETED));
    assertThat(folderOf(table)).doesNotExist();
  }

  @Test
  void aDropAndItsPurgeBothSayWhyFilesStay() {
    lake.createDelta(SCHEMA.child("external"), folder.resolve("ext"));
    lake.tarn
        .tables()
        .create(
            SCHEMA.child("protected"),
            TableDefinition.of("iceberg", TestLakehouse.COLUMNS)
                .withProperties(Map.of("gc.enabled", "false")));
    TableInfo shared = lake.createDelta(SCHEMA.child("shared"), null);
    List.of("external", "protected", "shared")
        .forEach(name -> lake.tarn.tables().drop(SCHEMA.child(name)));
    lake.createDelta(SCHEMA.child("rescued"), folderOf(shared));

    List<Trash.Item> items = lake.tarn.trash().list();
    assertThat(items)
        .extracting(item -> item.object().name().last(), Trash.Item::files)
        .containsOnly(
            tuple("external", FileFate.EXTERNAL),
            tuple("protected", FileFate.PROTECTED),
            tuple("shared", FileFate.SHARED));
    for (Trash.Item item : items) {
      Trash.Folder left = lake.tarn.trash().purge(item.id()).folders().get(0);
      assertThat(left.files()).isEqualTo(item.files());
      assertThat(Location.parse(left.location()).toPath()).isNotEmptyDirectory();
    }
  }

  @Test
  void aManagedFilesetAndAHostedVersionLoseTheirFilesAndAnExternalFilesetDoesNot()
      throws IOException {
    Name model =
        lake.tarn.models().create(SCHEMA.child("m"), new ModelDefinition(null, Map.of(), 1)).name();
    List<Path> folders =
        Stream.of(
                lake.tarn
                    .filesets()
                    .create(SCHEMA.child("managed"), FilesetDefinition.at(null, null))
                    .location(),
                lake.tarn
                    .models()
                    .addVersion(
                        model,
                        new VersionDefinition(
                            Map.of("source", "runs:/1"), List.of(), null, Map.of(), true))
                    .location(),
                lake.tarn
                    .filesets()
                    .create(
                        SCHEMA.child("external"),
                        FilesetDefinition.at(folder.resolve("ext").toString(), null))
                    .location())
            .map(location -> Location.parse(location).toPath())
            .toList();
    for (Path each : folders) {
      Files.writeString(Files.createDirectories(each).resolve("file"), "x");
    }
    lake.tarn.schemas().drop(SCHEMA, true);

    tidyOnDay(7);

    assertThat(folders).map(Files::exists).containsExactly(false, false, true);
  }

  private void restartOnDay(int day) {
    lake.close();
    lake = new TestLakehouse(folder, day);
  }

  private void tidyOnDay(int day) {
    restartOnDay(day);
    lake.lakehouse.tidy(() -> false);
  }
}
