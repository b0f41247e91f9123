package dev.tarn.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.FolderInUseException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @TempDir Path folder;

  @Test
  void onlyANewFolderIsFurnished() {
    try (Tarn tarn = Tarn.open(folder.resolve("a/b"))) {
      assertThat(tarn.schemas().load(TestLakehouse.SCHEMA).name().display())
          .isEqualTo("main.default");
      tarn.metalakes().drop("default", DropMode.FORCE);
    }
    try (Tarn tarn = Tarn.open(folder.resolve("a/b"))) {
      assertThat(Page.all(tarn.metalakes()::list)).isEmpty();
    }
  }

  @Test
  void aFolderInUseNamesItsServerByWhateverPathItIsAskedFor() throws IOException {
    Path data = folder.resolve("data");
    try (DataFolder held = DataFolder.open(data, FolderOptions.NONE)) {
      Path link = Files.createSymbolicLink(folder.resolve("link"), data);
      assertThatThrownBy(() -> Tarn.open(link))
          .isInstanceOfSatisfying(
              FolderInUseException.class, e -> assertThat(e.serverUrl()).isNull());

      held.announce("http://127.0.0.1:1");
      assertThatThrownBy(() -> Tarn.open(link))
          .hasMessageContaining("the server at http://127.0.0.1:1");
    }
    assertThat(data.resolve("server.url")).doesNotExist();
  }

  @Test
  void aFailedOpenLetsGoOfTheFolder() throws IOException {
    Path store = Files.writeString(folder.resolve("tarn.db"), "not a database ".repeat(20));
    assertThatThrownBy(() -> Tarn.open(folder)).isInstanceOf(StorageException.class);
    assertThatThrownBy(() -> Tarn.open(store)).hasMessageContaining("is a file, not a folder");

    Files.delete(store);
    try (Tarn tarn = Tarn.open(folder)) {
      assertThat(tarn.metalakes().load("default").inUse()).isTrue();
    }
  }

  @Test
  void aFolderWithStagedTablesCanBeBackedUpAndMoved(@TempDir Path parent) throws IOException {
    Name table = TestLakehouse.SCHEMA.child("t");
    try (Session tarn = (Session) Tarn.open(parent.resolve("old"))) {
      tarn.tableDocuments("iceberg")
          .stage(table, "{\"schema\":{\"type\":\"struct\",\"fields\":[]}}");
      for (String format : List.of("delta", "iceberg", "paimon")) {
        tarn.beginTable(table, TableDefinition.of(format, TestLakehouse.COLUMNS));
      }
      tarn.backupWithFiles(OutputStream.nullOutputStream());
    }

    try (Tarn tarn = Tarn.open(Files.move(parent.resolve("old"), parent.resolve("new")))) {
      assertThat(tarn.catalog("main").listTables("default")).isEmpty();
    }
  }
}
