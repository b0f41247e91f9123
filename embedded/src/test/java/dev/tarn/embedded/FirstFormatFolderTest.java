package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.activity.Restore;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.core.Session;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a whole data folder that the last program of format 1 wrote, elsewhere: two commits to a
 * table of each format, a dropped table, a volume, a view, a mirror, and a backup of it all.
 */
class FirstFormatFolderTest {
  private static final Path ARCHIVE = Path.of("src/test/resources/formats/1/folder.zip");

  @TempDir Path folder;

  @BeforeEach
  void unpack() throws IOException {
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(ARCHIVE))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
  }

  @Test
  void theFolderOpensWhole() {
    assertWhole();
  }

  @Test
  void itsBackupRestoresWholeBesideItsWarehouse() throws IOException {
    Files.delete(folder.resolve("tarn.db"));
    try (InputStream backup = Files.newInputStream(folder.resolve("backup"))) {
      Restore restore = DataFolder.restore(folder, FolderOptions.NONE, backup, false);
      assertThat(restore.remarks()).isEmpty();
      assertThat(restore.failures()).isEmpty();
      assertThat(restore.borrows()).isFalse();
    }
    assertWhole();
  }

  private void assertWhole() {
    try (Session tarn = (Session) Tarn.open(folder)) {
      for (String format : List.of("delta", "iceberg", "paimon")) {
        TableRows rows = tarn.rows(tarn.tables().load(SCHEMA.child(format)));
        long first = rows.history().get(1).version();
        rows.append(List.of(Row.of(4L, "Lima")).iterator());

        assertThat(drain(rows.read(first))).containsOnly(Row.of(1L, "Oslo"), Row.of(2L, "Rome"));
        assertThat(drain(rows.read())).hasSize(4).contains(Row.of(3L, "Oslo"), Row.of(4L, "Lima"));
      }
      Name dropped = tarn.trash().restore(tarn.trash().list().get(0).id(), null).name();
      assertThat(drain(tarn.rows(tarn.tables().load(dropped)).read())).hasSize(2);
      assertThat(
              tarn.contents(tarn.filesets().load(SCHEMA.child("scans")), null).read("receipt.txt"))
          .hasContent("receipt");
      assertThat(tarn.viewDocuments("iceberg").load(SCHEMA.child("cities")).text())
          .contains("SELECT city FROM delta", folder.toString());
      assertThat(tarn.tableDocuments("iceberg").load(SCHEMA.child("delta")).text())
          .contains("\"total-records\":\"4\"", folder.toString());
    }
  }

  private static List<Row> drain(RowReader reader) {
    List<Row> rows = new ArrayList<>();
    try (reader) {
      reader.forEachRemaining(rows::add);
    }
    return rows;
  }
}
