package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TableKind.ICEBERG;
import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.rows.AsOf;
import dev.tarn.formats.table.TableFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to optimizing an Iceberg table. */
class OptimizeIcebergIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @TempDir Path scratch;

  @Test
  void anEqualityDeleteThatCommitsFirstStillApplies() throws IOException {
    TestTable table = LAKE.create(ICEBERG).fill(2, 2);
    TableFile first = table.files().get(0);

    Interruption.beforeCommit(table, () -> OtherEngines.deleteEqual(table, first, 0));

    assertThat(Libraries.rows(table, scratch)).isEqualTo(rows(1, 4));
  }

  @Test
  void anEqualityDeleteSparesTheRowsThatCameAfterIt() throws IOException {
    TestTable table = LAKE.create(ICEBERG).fill(1, 3);
    OtherEngines.deleteEqual(table, table.files().get(0), 0);
    table.append(rows(0, 1));
    OtherEngines.deleteEqual(table, table.files().get(0), 2);

    table.run(Optimize.DEFAULT);

    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(rows(0, 2));
    Table loaded = Libraries.iceberg(table);
    assertThat(loaded.currentSnapshot().operation()).isEqualTo("replace");
    assertThat(loaded.currentSnapshot().allManifests(loaded.io()))
        .singleElement()
        .matches(manifest -> !manifest.hasDeletedFiles());
  }

  @Test
  void aRestoreThatCommitsFirstKeepsTheRowsThatItBringsBack() throws IOException {
    TestTable table = LAKE.create(ICEBERG).fill(2, 2);
    long whole = table.stored().version(null).number();
    OtherEngines.deleteRow(table, table.files().get(0), 0);

    Interruption.beforeCommit(table, () -> table.stored().restore(new AsOf.Version(whole)));

    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(rows(0, 4));
  }

  @Test
  void dropsADeleteThatAppliesToNoFile() throws IOException {
    TestTable table = LAKE.create(ICEBERG).fill(1, 2);
    OtherEngines.deleteEqual(table, table.files().get(0), 99);
    List<TableFile> before = table.files();

    assertThat(table.run(Optimize.DEFAULT).outcome()).isEqualTo(Outcome.DONE);

    Table loaded = Libraries.iceberg(table);
    assertThat(loaded.currentSnapshot().deleteManifests(loaded.io())).isEmpty();
    assertThat(table.files()).isEqualTo(before);
  }

  @Test
  void filesKeepTheirPartitionSpec() throws IOException {
    TestTable table = LAKE.create(ICEBERG, "part").fill(2, 2);
    TableFile even =
        table.files().stream()
            .filter(file -> file.partition().get(0).equals("even"))
            .findAny()
            .get();
    Libraries.iceberg(table)
        .updateSpec()
        .removeField("part")
        .addField(Expressions.bucket("id", 1))
        .commit();
    table.append(rows(4, 6));
    table.append(rows(6, 8));

    Interruption.beforeCommit(table, () -> OtherEngines.deleteEqual(table, even, 0));

    assertThat(table.files()).hasSize(3);
    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(rows(1, 8));
  }

  @Test
  void followsTheSortOrderAndClaimsItOnlyThen() throws IOException {
    TestTable table = LAKE.create(ICEBERG).fill(2, 2);
    Libraries.iceberg(table).replaceSortOrder().desc("id").commit();

    table.run(Optimize.DEFAULT);
    assertThat(table.read()).extracting(row -> row.get(0)).containsExactly(3, 2, 1, 0);
    assertThat(sortOrderId(table)).isEqualTo(1);

    table.run(new Optimize(null, List.of("id"), false));
    assertThat(table.read()).isEqualTo(rows(0, 4));
    assertThat(sortOrderId(table)).isEqualTo(0);
  }

  @Test
  void aTableThatHasJustGotFormatVersion3GivesItsRowsIds() throws IOException {
    TestTable table = LAKE.create(ICEBERG).fill(2, 2);
    OtherEngines.deleteRow(table, table.files().get(0), 0);
    Libraries.iceberg(table).updateProperties().set("format-version", "3").commit();

    table.run(Optimize.DEFAULT);

    assertThat(Libraries.rowsWithIds(table, scratch).stream().map(row -> row.get(3)))
        .hasSize(3)
        .doesNotContainNull()
        .doesNotHaveDuplicates();
  }

  @Test
  void skipsATableThatHasAFileTwice() throws IOException {
    TestTable table = LAKE.create(ICEBERG).fill(2, 2);
    Table loaded = Libraries.iceberg(table);
    try (var tasks = loaded.newScan().planFiles()) {
      loaded.newFastAppend().appendFile(tasks.iterator().next().file()).commit();
    }

    assertThat(table.run(Optimize.DEFAULT).outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(table.read()).hasSize(6);
  }

  private static int sortOrderId(TestTable table) throws IOException {
    try (var tasks = Libraries.iceberg(table).newScan().planFiles()) {
      return tasks.iterator().next().file().sortOrderId();
    }
  }
}
