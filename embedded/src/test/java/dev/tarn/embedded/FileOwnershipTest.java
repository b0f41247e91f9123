package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.COLUMNS;
import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static dev.tarn.embedded.TestLakehouse.folderOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.activity.FileFate;
import dev.tarn.api.activity.Restore;
import dev.tarn.api.activity.Trash;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.Session;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.store.Entry;
import dev.tarn.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files belong to one store, however that store is moved, copied or restored. */
class FileOwnershipTest {
  private static final List<String> FORMATS = List.of("delta", "iceberg", "paimon");
  private static final List<Name> TABLES = FORMATS.stream().map(SCHEMA::child).toList();
  private static final Name ICEBERG = SCHEMA.child("iceberg");
  private static final Name VOLUME = SCHEMA.child("volume");
  private static final Name VIEW = SCHEMA.child("view");

  @TempDir Path root;
  private Path original;
  private Path other;

  @BeforeEach
  void fill() {
    original = root.resolve("original");
    other = root.resolve("the other %20");
    try (Session tarn = open(original)) {
      FORMATS.forEach(format -> createWithARow(tarn, SCHEMA.child(format), format, null));
      tarn.filesets().create(VOLUME, FilesetDefinition.at(null, null));
      write(tarn, "one");
      tarn.views()
          .create(
              VIEW,
              new ViewDefinition(
                  Query.of(COLUMNS, List.of(new Representation("spark", "SELECT 1"))),
                  null,
                  Map.of()));
    }
  }

  @Test
  void aMovedFolderWorksWhereItIsAndStillHoldsWhatLiesOutsideIt() throws IOException {
    Name outside = SCHEMA.child("outside");
    try (Session tarn = open(original)) {
      createWithARow(tarn, outside, "iceberg", root.resolve("outside"));
    }
    Files.move(original, other);

    try (Session tarn = open(other)) {
      append(tarn, outside, 2);
      assertThat(rows(tarn, outside)).containsOnly(1L, 2L);
      assertWorksOnItsOwnFiles(tarn);
    }
    assertThat(original).doesNotExist();
  }

  @Test
  void aStoreThatHasNoRecordOfItselfHoldsItsFilesUnlessItIsACopy() throws IOException {
    Name outside = SCHEMA.child("outside");
    try (TestLakehouse lake = new TestLakehouse(original, 0)) {
      createWithARow(lake.tarn, outside, "delta", root.resolve("outside"));
      // As in format 1.
      Entry self = lake.store.list(Entry.ROOT, ObjectKind.STORE, "", 1).get(0);
      lake.store.write(
          transaction -> {
            transaction.delete(self);
            return self;
          });
    }
    Files.copy(original.resolve("tarn.db"), Files.createDirectory(other).resolve("tarn.db"));

    try (Session tarn = open(other)) {
      Stream.concat(TABLES.stream(), Stream.of(outside))
          .forEach(table -> assertOnlyReads(tarn, table));
    }
    try (Session tarn = open(original)) {
      append(tarn, outside, 2);
      assertThat(rows(tarn, outside)).containsOnly(1L, 2L);
    }
  }

  @Test
  void aCopiedFolderWorksOnItsOwnFilesAndOnlyReadsTheOthers() throws IOException {
    Name outside = SCHEMA.child("outside");
    try (Session tarn = open(original)) {
      createWithARow(tarn, outside, "delta", root.resolve("outside"));
    }
    FileTrees.copy(original, other);
    Map<Path, FileTime> before = FileTrees.stamps(original);

    try (Session tarn = open(other)) {
      assertOnlyReads(tarn, outside);
      assertWorksOnItsOwnFiles(tarn);
    }
    assertThat(FileTrees.stamps(original)).isEqualTo(before);
  }

  @Test
  void aCopyWhoseWarehouseIsALinkToTheOriginalsOnlyReadsIt() throws IOException {
    Files.createDirectory(other);
    Files.copy(original.resolve("tarn.db"), other.resolve("tarn.db"));
    Files.createSymbolicLink(other.resolve("warehouse"), original.resolve("warehouse"));
    Map<Path, FileTime> before = FileTrees.stamps(original);

    try (Session tarn = open(other)) {
      TABLES.forEach(table -> assertOnlyReads(tarn, table));
      dropAndPurgeAll(tarn);
    }
    assertThat(FileTrees.stamps(original)).isEqualTo(before);
  }

  @Test
  void aRestoredStoreReadsTheOriginalsFilesAndNeverChangesThem() throws IOException {
    Restore restore = restore(backup(false), false);
    assertThat(restore.borrows()).isTrue();
    assertThat(restore.remarks()).isEmpty();
    assertThat(restore.failures()).isEmpty();
    Map<Path, FileTime> before = FileTrees.stamps(original);

    try (Session tarn = open(other)) {
      TABLES.forEach(table -> assertOnlyReads(tarn, table));
      assertThatThrownBy(() -> write(tarn, "two")).hasMessageContaining("tarn takeover");
      assertThat(tarn.commits().load(ICEBERG).text()).contains("\"gc.enabled\":\"false\"");
      assertThat(tarn.tableDocuments("iceberg").load(SCHEMA.child("delta")).file())
          .contains("other");
      assertThat(tarn.viewDocuments("iceberg").load(VIEW).file()).contains("other");
      createWithARow(tarn, SCHEMA.child("own"), "delta", null);
      Path borrowed = folderOf(tarn.tables().load(SCHEMA.child("delta")));

      assertThat(dropAndPurgeAll(tarn))
          .containsExactlyInAnyOrder(
              FileFate.BORROWED,
              FileFate.BORROWED,
              FileFate.BORROWED,
              FileFate.BORROWED,
              FileFate.DELETED);
      tarn.schemas().create(SCHEMA, SchemaDefinition.empty());
      assertThatThrownBy(() -> createWithARow(tarn, SCHEMA.child("again"), "delta", borrowed))
          .isInstanceOf(ForbiddenException.class);
    }
    assertThat(FileTrees.stamps(original)).isEqualTo(before);
  }

  @Test
  void aDropInARestoredStoreWaitsForTheTakeoverHoweverOldItIs() {
    Path files;
    try (Session tarn = open(original)) {
      files = folderOf(tarn.tables().load(SCHEMA.child("delta")));
      tarn.tables().drop(SCHEMA.child("delta"));
    }
    restore(backup(false), false);

    try (TestLakehouse lake = new TestLakehouse(other, 30)) {
      lake.lakehouse.tidy(() -> false);
      assertThat(files).isNotEmptyDirectory();

      lake.tarn.takeOver();
      lake.lakehouse.tidy(() -> false);
      assertThat(files).doesNotExist();
    }
  }

  @Test
  void afterATakeoverItIsTheOriginalThatOnlyReadsUntilItTakesTheFilesBack() {
    assertThat(restore(backup(false), true).borrows()).isFalse();
    try (Session tarn = open(other)) {
      TABLES.forEach(table -> append(tarn, table, 1));
      write(tarn, "two");
    }

    try (Session tarn = open(original)) {
      TABLES.forEach(table -> assertOnlyReads(tarn, table));
      assertThat(tarn.commits().load(ICEBERG).text()).contains("\"gc.enabled\":\"false\"");
      tarn.tables().drop(SCHEMA.child("delta"));
      assertThat(tarn.trash().purge(tarn.trash().list().get(0).id()).folders())
          .extracting(Trash.Folder::files)
          .containsExactly(FileFate.BORROWED);

      assertThat(tarn.takeOver().objects()).isEqualTo(3);
      append(tarn, ICEBERG, 3);
      assertThat(rows(tarn, ICEBERG)).containsExactlyInAnyOrder(1L, 1L, 3L);
    }
    try (Session tarn = open(other)) {
      assertThat(rows(tarn, SCHEMA.child("delta"))).containsExactly(1L, 1L);
      assertOnlyReads(tarn, ICEBERG);
    }
  }

  @Test
  void aBackupWithFilesIsWholeWhenAllElseIsLost() {
    Name rooted = SCHEMA.child("rooted").child("t");
    try (Session tarn = open(original)) {
      tarn.schemas()
          .create(
              rooted.parent(),
              new SchemaDefinition(null, Map.of(), root.resolve("lake").toString()));
      createWithARow(tarn, rooted, "iceberg", null);
    }
    byte[] backup = backup(true);
    delete(original);
    delete(root.resolve("lake"));

    assertThatThrownBy(() -> restore(Arrays.copyOf(backup, backup.length - 100), false))
        .hasMessageContaining("not a whole backup");
    assertThat(other.toFile().list()).doesNotContain("warehouse", "restoring");
    Restore restore = restore(backup, false);

    assertThat(restore.remarks()).isEmpty();
    assertThat(restore.failures()).isEmpty();
    assertThat(restore.borrows()).isFalse();
    try (Session tarn = open(other)) {
      assertThat(rows(tarn, rooted)).containsExactly(1L);
      tarn.schemas().drop(rooted.parent(), true);
      tarn.trash().purge(tarn.trash().list().get(0).id());
      assertWorksOnItsOwnFiles(tarn);
    }
    assertThat(root.toFile().list()).containsExactly(other.getFileName().toString());
  }

  @Test
  void aRestoreBesideItsWarehouseHoldsIt() throws IOException {
    byte[] backup = backup(false);
    Files.move(original.resolve("warehouse"), Files.createDirectory(other).resolve("warehouse"));

    assertThat(restore(backup, false).borrows()).isFalse();
    try (Session tarn = open(other)) {
      assertWorksOnItsOwnFiles(tarn);
    }
  }

  @Test
  void anIcebergTableIsAsOfTheBackupUntilATakeoverBringsItsLaterCommits() {
    byte[] backup = backup(false);
    try (Session tarn = open(original)) {
      commitUntilTheFileIsGone(tarn);
    }

    assertThat(restore(backup, false).remarks()).isEmpty();
    try (Session tarn = open(other)) {
      assertThat(rows(tarn, ICEBERG)).containsExactly(1L);
      assertThat(tarn.takeOver().remarks()).singleElement().asString().contains("later version");
      append(tarn, ICEBERG, 9);
      assertThat(rows(tarn, ICEBERG)).containsOnly(1L, 2L, 9L);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStoreThatIsRestoredOverItsWarehouseLosesNoLaterCommit(boolean elsewhere)
      throws IOException {
    byte[] backup = backup(false);
    try (Session tarn = open(original)) {
      TABLES.forEach(table -> append(tarn, table, 2));
      append(tarn, ICEBERG, 3);
    }
    Files.move(original.resolve("warehouse"), Files.createDirectory(other).resolve("warehouse"));
    delete(original);
    if (!elsewhere) {
      other = Files.move(other, original);
    }

    assertThat(restore(backup, false).failures()).isEmpty();

    try (Session tarn = open(other)) {
      TABLES.forEach(table -> assertThat(rows(tarn, table)).contains(1L, 2L));
      assertThat(rows(tarn, ICEBERG)).containsExactlyInAnyOrder(1L, 2L, 3L);
    }
  }

  @Test
  void aCloneThatKeepsTheInodesIsStillACopy() throws IOException {
    Name outside = SCHEMA.child("outside");
    try (Session tarn = open(original)) {
      createWithARow(tarn, outside, "delta", root.resolve("outside"));
    }
    Files.move(original, other);
    FileTrees.copy(other, original);

    try (Session tarn = open(other)) {
      assertOnlyReads(tarn, outside);
    }
  }

  @Test
  void anObjectThatHasNoFolderYetComesAlongInABackupWithFiles() {
    Name empty = SCHEMA.child("empty");
    try (Session tarn = open(original)) {
      // A model's version has none either, until its first file.
      delete(
          Location.parse(tarn.filesets().create(empty, FilesetDefinition.at(null, null)).location())
              .toPath());
    }
    byte[] backup = backup(true);
    delete(original);

    assertThat(restore(backup, false).borrows()).isFalse();

    try (Session tarn = open(other)) {
      tarn.contents(tarn.filesets().load(empty), null)
          .write("one", new ByteArrayInputStream(new byte[1]), false);
    }
    assertThat(original).doesNotExist();
  }

  @Test
  void aRestoreNamesATableThatHasMovedOnAndOneThatDoesNotOpen() throws IOException {
    byte[] backup = backup(false);
    try (Session tarn = open(original);
        Stream<Path> files =
            Files.list(folderOf(tarn.tables().load(ICEBERG)).resolve("metadata"))) {
      Path list =
          files.filter(file -> file.toString().contains("/snap-")).findFirst().orElseThrow();
      commitUntilTheFileIsGone(tarn);
      // As the expiry of the first snapshot does.
      Files.delete(list);
      delete(folderOf(tarn.tables().load(SCHEMA.child("paimon"))));
    }

    Restore restore = restore(backup, false);
    assertThat(restore.remarks())
        .singleElement()
        .asString()
        .contains("main.default.iceberg", "later version");
    assertThat(restore.failures())
        .singleElement()
        .asString()
        .contains("main.default.paimon does not open");
    try (Session tarn = open(other)) {
      assertThat(rows(tarn, ICEBERG)).containsOnly(1L, 2L);
    }
  }

  private void assertWorksOnItsOwnFiles(Session tarn) {
    for (Name table : TABLES) {
      assertThat(folderOf(tarn.tables().load(table))).startsWith(other);
      append(tarn, table, 2);
      tarn.tables().alter(table, List.of(TableChange.addColumn("note", Type.STRING)));
      assertThat(rows(tarn, table)).containsExactlyInAnyOrder(1L, 2L);
      assertThat(tarn.tableDocuments("iceberg").load(table).text()).doesNotContain("original");
    }
    assertThat(tarn.viewDocuments("iceberg").load(VIEW).file()).contains("other");
    assertThat(tarn.contents(tarn.filesets().load(VOLUME), null).read("one")).hasContent("one");
    write(tarn, "two");

    assertThat(dropAndPurgeAll(tarn)).filteredOn(FileFate.DELETED::equals).hasSize(4);
  }

  private static void assertOnlyReads(Session tarn, Name table) {
    assertThat(rows(tarn, table)).contains(1L);
    assertThatThrownBy(() -> append(tarn, table, 2))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining("tarn takeover");
    assertThatThrownBy(() -> tarn.tables().alter(table, List.of(Change.setProperty("k", "v"))))
        .isInstanceOf(ForbiddenException.class);
    assertThat(tarn.leases().widest(new DataRef.OfTable(table)).orElseThrow().mode())
        .isEqualTo(AccessMode.READ);
  }

  private static void commitUntilTheFileIsGone(Session tarn) {
    Path file = Location.parseLiteral(tarn.commits().load(ICEBERG).file()).toPath();
    tarn.tables()
        .alter(ICEBERG, List.of(Change.setProperty("write.metadata.previous-versions-max", "1")));
    append(tarn, ICEBERG, 2);
    assertThat(file).doesNotExist();
  }

  private static List<FileFate> dropAndPurgeAll(Tarn tarn) {
    UUID schema = tarn.schemas().load(SCHEMA).id();
    tarn.schemas().drop(SCHEMA, true);
    return tarn.trash().purge(schema).folders().stream().map(Trash.Folder::files).toList();
  }

  private byte[] backup(boolean withFiles) {
    ByteArrayOutputStream backup = new ByteArrayOutputStream();
    try (Session tarn = open(original)) {
      if (withFiles) {
        tarn.backupWithFiles(backup);
      } else {
        tarn.backup(backup);
      }
    }
    return backup.toByteArray();
  }

  private Restore restore(byte[] backup, boolean takeOver) {
    return DataFolder.restore(
        other, FolderOptions.NONE, new ByteArrayInputStream(backup), takeOver);
  }

  private static Session open(Path folder) {
    return (Session) Tarn.open(folder);
  }

  private static void createWithARow(Tarn tarn, Name name, String format, Path location) {
    tarn.tables()
        .create(
            name,
            TableDefinition.of(format, COLUMNS)
                .withLocation(location == null ? null : location.toString()));
    append(tarn, name, 1);
  }

  private static void append(Tarn tarn, Name table, long id) {
    tarn.rows(tarn.tables().load(table)).append(List.of(Row.of(id)).iterator());
  }

  private static List<Object> rows(Tarn tarn, Name table) {
    List<Object> ids = new ArrayList<>();
    try (RowReader rows = tarn.rows(tarn.tables().load(table)).read(Selection.ALL)) {
      rows.forEachRemaining(row -> ids.add(row.get(0)));
    }
    return ids;
  }

  private static void write(Tarn tarn, String name) {
    tarn.contents(tarn.filesets().load(VOLUME), null)
        .write(name, new ByteArrayInputStream(name.getBytes(UTF_8)), false);
  }

  private static void delete(Path folder) {
    CatalogStorage.local().deleteTree(Location.of(folder));
  }
}
