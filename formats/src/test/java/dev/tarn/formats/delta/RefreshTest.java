package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestTable.FORMAT;
import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.NAME;
import static dev.tarn.formats.delta.TestTable.by;
import static dev.tarn.formats.delta.TestTable.delta;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefreshTest {
  @TempDir Path root;
  private TestTable table;

  @BeforeEach
  void pickAFolder() {
    table = new TestTable(root.resolve("t"));
  }

  @Test
  void aLogThatAppearsLaterTakesOver() throws IOException {
    TableState declared = table.register(delta(ID.withType(Type.UUID)));
    Files.createDirectories(table.log.location().toPath());
    assertThat(FORMAT.refresh(declared, table.location)).isEmpty();

    table.create(delta(ID, NAME).withLayout(by("name")));

    TableState followed = table.refresh(declared);
    assertThat(followed.definition()).isEqualTo(delta(ID, NAME).withLayout(by("name")));
    assertThat(FORMAT.refresh(followed, table.location)).isEmpty();
  }

  @Test
  void whatTheLogDropsGoesAndWhatWasOnlyDeclaredStays() {
    table.create(delta(ID).withProperties(Map.of("logged", "1")));
    TableState state =
        table.register(delta().withComment("mine").withProperties(Map.of("declared", "2")));

    table.alter(metadata -> metadata.putObject("configuration").put("later", "3"));
    state = table.refresh(state);
    assertThat(state.definition().properties())
        .containsOnly(entry("declared", "2"), entry("later", "3"));
    assertThat(state.definition().comment()).isEqualTo("mine");

    table.alter(metadata -> metadata.put("description", "theirs"));
    state = table.refresh(state);
    assertThat(state.definition().comment()).isEqualTo("theirs");

    table.alter(metadata -> metadata.remove("description"));
    assertThat(table.refresh(state).definition().comment()).isNull();
  }

  @Test
  void aColumnKeepsItsSpellingWhileItKeepsItsMeaning() {
    table.create(delta(ID, NAME));
    Column id = ID.withSpelling(Map.of("unity.text", "integer"));
    Column name = NAME.withComment("declared").withSpelling(Map.of("unity.text", "string"));
    TableState known = table.register(delta(id, name));
    Column added = Column.of("added", Type.DATE, "theirs");

    table.alterColumns(ID.withType(Type.LONG), NAME, added);

    assertThat(table.refresh(known).definition().columns())
        .containsExactly(ID.withType(Type.LONG), name, added);
  }

  @Test
  void aCommitShowsEvenIfTheFoldersTimeDidNotMove() throws IOException {
    TableState known = table.create(delta(ID));
    FileTime before = Files.getLastModifiedTime(table.log.location().toPath());

    table.alterColumns(ID, NAME);
    Files.setLastModifiedTime(table.log.location().toPath(), before);

    assertThat(table.refresh(known).definition().columns()).containsExactly(ID, NAME);
  }

  @Test
  void followsALogWhoseCommitsWereCleanedUpAfterACheckpoint() throws IOException {
    TableState known =
        table.create(delta(ID).withProperties(Map.of("delta.checkpointInterval", "3")));
    table.append(Row.of(1));
    table.alterColumns(ID, NAME);
    table.append(Row.of(2, "b"));
    for (int version = 0; version < 3; version++) {
      Files.delete(table.log.commit(version).toPath());
    }

    assertThat(table.refresh(known).definition().columns()).containsExactly(ID, NAME);
    assertThat(table.read()).containsExactlyInAnyOrder(Row.of(1, null), Row.of(2, "b"));
    assertThatThrownBy(() -> table.rows().read(1))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("version 1 has been cleaned out");
  }

  @Test
  void aDeletedTableStaysAsLastKnownUntilAnotherTakesItsPlace() {
    TableState known =
        table.create(delta(ID).withComment("old").withProperties(Map.of("old", "1")));

    table.delete();
    assertThat(FORMAT.refresh(known, table.location)).isEmpty();

    table.create(delta(NAME));
    assertThat(table.refresh(known).definition()).isEqualTo(delta(NAME));
  }

  @Test
  void aTableFromTheFutureGivesItsSchemaButNoRows() {
    TableState known = table.create(delta(ID, NAME));
    table.alterSchemaText("\"string\"", "\"hologram\"");
    table.requireFeature("holograms");

    assertThat(table.refresh(known).definition().columns())
        .containsExactly(ID, NAME.withType(new Type.Opaque(Type.Kind.EXTERNAL, "hologram")));
    assertThatThrownBy(table::read)
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContainingAll("main.sales.orders", "holograms");
  }

  @Test
  void aDamagedLogIsAnErrorOfOneLine() throws IOException {
    TableState known = table.create(delta(ID));
    Files.writeString(table.log.commit(1).toPath(), "{\"metaData\": oops\n");

    assertThatThrownBy(() -> table.refresh(known))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining(table.location.toString())
        .hasMessageNotContaining("\n");
  }

  @Test
  void theHotPathRunsWithoutKernelParquetOrHadoop() throws Exception {
    Map<String, String> marks = table.create(delta(ID)).marks();
    URL[] tarnAlone =
        Stream.of(HotPath.class, DeltaFormat.class, TableFormat.class, Location.class, Type.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);

    try (URLClassLoader loader =
        new URLClassLoader(tarnAlone, ClassLoader.getPlatformClassLoader())) {
      Object unchanged =
          loader
              .loadClass(HotPath.class.getName())
              .getMethod("findsNothingNew", Path.class, Map.class)
              .invoke(null, table.folder, marks);

      assertThat(unchanged).isEqualTo(true);
    }
  }

  /** What the server does on most requests. */
  public static final class HotPath {
    private HotPath() {}

    public static boolean findsNothingNew(Path folder, Map<String, String> marks) {
      DeltaFormat format = new DeltaFormat(LocalStorage.INSTANCE);
      TableDefinition definition = TableDefinition.of("delta", List.of());
      Location noLog = Location.of(folder.resolveSibling("none"));
      return format.refresh(format.register(definition, noLog), noLog).isEmpty()
          && format.refresh(new TableState(definition, marks), Location.of(folder)).isEmpty();
    }
  }
}
