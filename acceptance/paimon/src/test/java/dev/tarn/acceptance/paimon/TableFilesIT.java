package dev.tarn.acceptance.paimon;

import static dev.tarn.acceptance.paimon.Clients.read;
import static dev.tarn.acceptance.paimon.Clients.row;
import static dev.tarn.acceptance.paimon.Clients.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.SharedServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.options.Options;
import org.apache.paimon.rest.RESTCatalog;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What the stock client does to a table's folder through the catalog. */
class TableFilesIT {
  @RegisterExtension static final SharedServer SERVER = new SharedServer();

  private static final Schema NUMBERS = Schema.newBuilder().column("n", DataTypes.INT()).build();

  @TempDir Path folder;
  private RESTCatalog catalog;
  private Identifier name;

  @BeforeEach
  void connect(TestInfo test) {
    catalog = new RESTCatalog(CatalogContext.create(Clients.options(SERVER.server())));
    name = Identifier.create("default", test.getTestMethod().orElseThrow().getName());
  }

  @Test
  void aFolderThatPaimonMadeIsRegisteredAndOutlivesItsName() throws Exception {
    String path;
    try (Catalog files =
        CatalogFactory.createCatalog(
            CatalogContext.create(Options.fromMap(Map.of("warehouse", folder.toString()))))) {
      files.createDatabase("default", true);
      files.createTable(name, NUMBERS, false);
      write(files.getTable(name), row(1));
      path = files.getTable(name).options().get("path");
    }

    catalog.registerTable(name, path);
    write(catalog.getTable(name), row(2));
    catalog.dropTable(name, false);
    catalog.createTable(name, Schema.newBuilder().option("path", path).build(), false);

    assertThat(read(catalog.getTable(name))).containsExactlyInAnyOrder("1", "2");
    assertThat(
            catalog
                .getTable(new Identifier("default", name.getTableName(), null, "snapshots"))
                .rowType()
                .getFieldNames())
        .contains("snapshot_id");
  }

  @Test
  void aSchemaIsRolledBackUnlessASnapshotNeedsALaterOne() throws Exception {
    catalog.createTable(name, NUMBERS, false);
    catalog.alterTable(name, SchemaChange.addColumn("a", DataTypes.INT()), false);
    catalog.rollbackSchema(name, 0);
    assertThat(catalog.getTable(name).rowType().getFieldNames()).containsExactly("n");

    catalog.alterTable(name, SchemaChange.addColumn("b", DataTypes.INT()), false);
    write(catalog.getTable(name), row(1, 2));

    assertThatThrownBy(() -> catalog.rollbackSchema(name, 0))
        .hasMessageContaining("still referenced");
    assertThat(catalog.getTable(name).rowType().getFieldNames()).containsExactly("n", "b");
  }

  @Test
  void aCommitMustRestOnTheLatestSnapshotOfTheSameTable() throws Exception {
    catalog.createTable(name, NUMBERS, false);
    Table table = catalog.getTable(name);
    write(table, row(1));
    write(table, row(2));
    Snapshot second = table.latestSnapshot().orElseThrow();
    catalog.rollbackTo(name, org.apache.paimon.table.Instant.snapshot(1L));
    String base = catalog.loadSnapshot(name).orElseThrow().snapshot().uuid();

    assertThat(catalog.commitSnapshot(name, table.uuid(), "another", second, List.of())).isFalse();
    assertThatThrownBy(
            () ->
                catalog.commitSnapshot(name, UUID.randomUUID().toString(), base, second, List.of()))
        .isInstanceOf(Catalog.TableNotExistException.class);
    assertThat(catalog.commitSnapshot(name, table.uuid(), base, second, List.of())).isTrue();
    assertThat(catalog.commitSnapshot(name, table.uuid(), base, second, List.of()))
        .as("sent again")
        .isTrue();
    assertThat(catalog.loadSnapshot(name).orElseThrow().recordCount()).isEqualTo(2);
  }

  @Test
  void aFormatTablesPartitionsAreRegisteredAllOrNone() throws Exception {
    catalog.createTable(
        name,
        Schema.newBuilder()
            .column("n", DataTypes.INT())
            .column("day", DataTypes.STRING())
            .partitionKeys("day")
            .option("type", "format-table")
            .option("file.format", "csv")
            .option("metastore.partitioned-table", "true")
            .build(),
        false);
    Map<String, String> monday = Map.of("day", "mon");
    catalog.createPartitions(name, List.of(monday));

    assertThatThrownBy(
            () ->
                catalog.createPartitions(
                    name, List.of(Map.of("day", "tue"), monday), false, null, false, null))
        .hasMessageContaining("already exist");
    assertThat(catalog.listPartitions(name))
        .extracting(partition -> partition.spec())
        .containsExactly(monday);
  }
}
