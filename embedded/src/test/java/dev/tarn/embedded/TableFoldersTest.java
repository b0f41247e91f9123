package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.COLUMNS;
import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static dev.tarn.embedded.TestLakehouse.folderOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.provider.TableDocuments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table's folder holds the table's files and no others. */
class TableFoldersTest {
  private static final Name NAME = SCHEMA.child("t");
  private static final String DELETES = "write.metadata.delete-after-commit.enabled";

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

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void aNewTableIsRefusedOverFilesThatItWouldNotKnow(String format) throws IOException {
    Path files = folder.resolve("export");
    Path rows = Files.createDirectories(files.resolve("_day=1")).resolve("a.parquet");
    Files.writeString(rows, "rows");
    Files.writeString(files.resolve("_SUCCESS"), "");
    TableDefinition definition = TableDefinition.of(format, COLUMNS).withLocation(files.toString());

    assertThatThrownBy(() -> lake.tarn.tables().create(NAME, definition))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll("a.parquet", "--format PARQUET");
    assertThat(files.toFile().list()).containsOnly("_day=1", "_SUCCESS");

    Files.delete(rows);
    assertThat(folderOf(lake.tarn.tables().create(NAME, definition))).isEqualTo(files);
  }

  @Test
  void anIcebergTableIsNotCreatedOverAnotherThatCouldBeRegistered() {
    String files = folder.resolve("external").toString();
    createIceberg(files, Map.of());
    commit(1);
    String current = lake.tarn.commits().load(NAME).file();
    lake.tarn.tables().drop(NAME);

    assertThatThrownBy(() -> createIceberg(files, Map.of()))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining(current);
  }

  @Test
  void anEngineCreatesAnIcebergTableOverItsOwnLeftoversAndNoOtherFiles() throws IOException {
    Path data = Files.createDirectories(folder.resolve("export/data"));
    Files.writeString(data.resolve("00000-0-" + new UUID(0, 0) + "-00001.parquet"), "rows");
    Path rows = Files.writeString(data.resolve("a.parquet"), "rows");
    String request =
        """
        {"name": "t", "location": "%s", "schema": {"type": "struct", "fields": []}}"""
            .formatted(data.getParent());
    TableDocuments tables = lake.tarn.tableDocuments("iceberg");
    List<TableDocuments.Request> create = List.of(new TableDocuments.Request(NAME, true, request));

    assertThatThrownBy(() -> tables.stage(NAME, request)).hasMessageContaining("a.parquet");
    assertThatThrownBy(() -> tables.commit(create)).hasMessageContaining("a.parquet");

    Files.delete(rows);
    tables.commit(create);
    lake.tarn.tables().drop(NAME);
    assertThat(tables.commit(create)).hasSize(1);
  }

  @Test
  void aFederatedIcebergTableIsRefusedOverOtherFilesToo(@TempDir Path root) throws IOException {
    Path files = Files.createDirectory(root.resolve("export"));
    Files.writeString(files.resolve("a.parquet"), "rows");
    Name catalog = Name.of("default", "lake");
    Map<String, String> source =
        Map.of("catalog-backend", "memory", "warehouse", root.resolve("lake").toString());
    TableDefinition table = TableDefinition.of("iceberg", COLUMNS).withLocation(files.toString());

    try (Tarn tarn = Tarn.open(root.resolve("data"))) {
      tarn.catalogs()
          .create(
              catalog,
              new CatalogDefinition(
                  CatalogType.RELATIONAL, "lakehouse-iceberg", null, source, null));
      tarn.schemas().create(catalog.child("s"), SchemaDefinition.empty());

      assertThatThrownBy(() -> tarn.tables().create(catalog.child("s").child("t"), table))
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("a.parquet");
    }
  }

  @Test
  void theFirstWriteToARegisteredDeltaTableStartsNoLogOverOtherFiles() throws IOException {
    Path files = Files.createDirectory(folder.resolve("export"));
    Files.writeString(files.resolve("a.parquet"), "rows");
    TableInfo table =
        lake.tarn
            .tables()
            .register(NAME, TableDefinition.of("delta", COLUMNS).withLocation(files.toString()));

    assertThatThrownBy(() -> lake.tarn.rows(table).append(List.of(Row.of(1L)).iterator()))
        .hasMessageContaining("a.parquet");
    assertThat(files.toFile().list()).containsOnly("a.parquet");
  }

  @Test
  void anIcebergTableWithRowsKeepsTheMappingThatItsAddedFilesAreReadBy() {
    createIceberg(null, Map.of("schema.name-mapping.default", "[]"));
    lake.tarn.rows(lake.tarn.tables().load(NAME)).append(List.of(Row.of(1L)).iterator());

    assertThatThrownBy(
            () ->
                lake.tarn
                    .tables()
                    .alter(NAME, List.of(Change.replaceProperties(Map.of("team", "data")))))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("schema.name-mapping.default");
  }

  @Test
  void aManagedIcebergTableKeepsOnlyTheMetadataFilesOfItsLog() {
    Path metadata = createIceberg(null, Map.of());
    commit(6);
    assertThat(metadata.toFile().list()).hasSize(3);
  }

  @Test
  void theMetadataFilesThatATableSaidToKeepGoOnceItStopsSayingSo() {
    Path metadata = createIceberg(null, Map.of(DELETES, "false"));
    commit(6);
    assertThat(metadata.toFile().list()).hasSize(7);

    lake.tarn.tables().alter(NAME, List.of(Change.removeProperty(DELETES)));
    assertThat(metadata.toFile().list()).hasSize(3);
  }

  @Test
  void anExternalIcebergTableKeepsItsMetadataFiles() {
    Path metadata = createIceberg(folder.resolve("external").toString(), Map.of());
    commit(6);
    assertThat(metadata.toFile().list()).hasSize(7);
  }

  private Path createIceberg(String location, Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.put("write.metadata.previous-versions-max", "2");
    TableDefinition definition =
        TableDefinition.of("iceberg", COLUMNS).withLocation(location).withProperties(all);
    return folderOf(lake.tarn.tables().create(NAME, definition)).resolve("metadata");
  }

  private void commit(int times) {
    for (int i = 0; i < times; i++) {
      lake.tarn.tables().alter(NAME, List.of(Change.setProperty("n", Integer.toString(i))));
    }
  }
}
