package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static dev.tarn.acceptance.maintenance.VacuumDeltaIT.commit;
import static dev.tarn.acceptance.maintenance.VacuumIcebergIT.open;
import static dev.tarn.acceptance.maintenance.Vacuuming.ERASE;
import static dev.tarn.acceptance.maintenance.Vacuuming.dataFiles;
import static dev.tarn.acceptance.maintenance.Vacuuming.overwrite;
import static dev.tarn.acceptance.maintenance.Vacuuming.plant;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.core.hive.PartitionMapping;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Tables that name the files of another. */
class VacuumSharingIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @Test
  void keepsWhatAnIcebergTableAppendsWithNoSignOfIt() throws IOException {
    TestTable source = LAKE.create(TableKind.DELTA).fill(3, 1);
    TestTable other = LAKE.create(TableKind.ICEBERG).fill(1, 1);
    List<Location> files = dataFiles(source);
    source.run(Vacuum.DEFAULT);
    append(other, files.get(0));
    other.append(rows(1, 2));
    overwrite(source, 3, 4);

    source.run(ERASE);

    assertThat(source.everyFile())
        .contains(files.get(0))
        .doesNotContain(files.get(1), files.get(2));
  }

  @Test
  void keepsWhatACatalogManagedCloneNamesAmongManyFolders() throws IOException {
    TestTable source = LAKE.create(TableKind.DELTA);
    List<Path> shared = new ArrayList<>();
    for (int i = 0; i < 150; i++) {
      shared.add(plant(source, "day=%s/part.parquet".formatted(i)));
    }
    Path orphan = plant(source, "day=0/orphan.parquet");
    name(LAKE.create(TableKind.CATALOG_MANAGED_DELTA), shared);

    source.run(Vacuum.DEFAULT);

    assertThat(shared).allMatch(Files::exists);
    assertThat(orphan).doesNotExist();
  }

  @Test
  void keepsThePartitionThatAHiveTableHasInTheFolder(@TempDir Path home, @TempDir Path folder)
      throws IOException {
    TestTable table =
        LAKE.create(
            Lake.Store.DISK, TableKind.DELTA, TableKind.DELTA.define().location(folder.toString()));
    List<Column> columns = table.info().definition().columns();
    Name hive = table.name.parent().child("reaching_hive");
    table
        .tarn
        .tables()
        .create(
            hive,
            TableDefinition.of("parquet", List.of(columns.get(0), columns.get(1)))
                .withLocation(home.toString())
                .withLayout(Layout.partitionedBy(List.of("part")))
                .withProperties(Map.of("table-type", "EXTERNAL_TABLE")));
    table.run(Vacuum.DEFAULT);
    Path partition = plant(table, "part=a/rows.parquet");
    Path orphan = plant(table, "part=b/rows.parquet");
    table
        .tarn
        .partitions()
        .add(
            hive,
            List.of(
                PartitionMapping.definition(
                    List.of(columns.get(1)),
                    List.of("a"),
                    Map.of("location", partition.getParent().toString()))));

    table.run(Vacuum.DEFAULT);

    assertThat(partition).exists();
    assertThat(orphan).doesNotExist();
  }

  @Test
  void anUnreadableTableStopsOnlyTheVacuumOfOneThatItNames() throws IOException {
    TestTable source = LAKE.create(TableKind.DELTA).fill(1, 1);
    TestTable bystander = LAKE.create(TableKind.DELTA);
    TestTable clone = LAKE.create(TableKind.ICEBERG);
    Location shared = dataFiles(source).get(0);
    append(clone, shared);
    append(clone, bystander.folder.parent().resolve("file.parquet"));
    source.run(Vacuum.DEFAULT);
    overwrite(source, 1, 2);
    damage(clone);
    Path orphan = plant(bystander, "orphan.parquet");

    bystander.run(Vacuum.DEFAULT);
    assertThatThrownBy(() -> source.run(ERASE)).hasMessageContaining("another table");
    assertThatThrownBy(() -> source.run(new Vacuum(null, false, true)))
        .hasMessageContaining(clone.name.last());

    assertThat(orphan).doesNotExist();
    assertThat(shared.toPath()).exists();
  }

  @Test
  void aCloneThatWasNeverReadStopsTheVacuumsOfItsSchema() throws IOException {
    TestTable source = LAKE.create(TableKind.DELTA);
    TestTable clone =
        LAKE.create(
            Lake.Store.DISK,
            TableKind.ICEBERG,
            TableKind.ICEBERG.define().option("gc.enabled", "false"));
    Path shared = plant(source, "shared.parquet");
    append(clone, Location.of(shared));
    Path list =
        Location.parseLiteral(open(clone).currentSnapshot().manifestListLocation()).toPath();
    byte[] whole = Files.readAllBytes(list);
    damage(clone);

    try {
      assertThatThrownBy(() -> source.run(Vacuum.DEFAULT)).hasMessageContaining("another table");
    } finally {
      Files.write(list, whole);
    }
    source.run(Vacuum.DEFAULT);

    assertThat(shared).exists();
  }

  @Test
  void aTableCannotKeepEverybodysFilesByNamingAFolder() throws IOException {
    TestTable table = LAKE.create(TableKind.DELTA);
    name(
        LAKE.create(TableKind.DELTA),
        List.of(table.folder.parent().toPath(), table.folder.toPath()));
    Path orphan = plant(table, "orphan.parquet");

    table.run(Vacuum.DEFAULT);

    assertThat(orphan).doesNotExist();
  }

  private static void append(TestTable iceberg, Location file) {
    Table table = open(iceberg);
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(file.toLiteral())
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
  }

  private static void damage(TestTable iceberg) throws IOException {
    Files.writeString(
        Location.parseLiteral(open(iceberg).currentSnapshot().manifestListLocation()).toPath(),
        "no Avro");
  }

  /** Adds files to a Delta table's first commit, as a shallow clone has them. */
  private static void name(TestTable delta, List<Path> files) throws IOException {
    for (Path file : files) {
      Files.writeString(
          commit(delta, 0),
          "\n{\"add\":{\"path\":\"%s\",\"partitionValues\":{},\"size\":1,\"modificationTime\":1,\"dataChange\":true}}"
              .formatted(file.toUri()),
          APPEND);
    }
  }
}
