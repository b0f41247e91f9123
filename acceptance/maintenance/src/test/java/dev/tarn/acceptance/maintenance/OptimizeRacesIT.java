package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.maintenance.Lake.Store;
import dev.tarn.api.TableChange;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.maintenance.Maintainer;
import dev.tarn.engine.maintenance.Workplace;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** An optimize beside other writers, and beside its own earlier batches. */
class OptimizeRacesIT {
  @RegisterExtension static final Lake LAKE = new Lake();
  @TempDir Path scratch;

  @ParameterizedTest
  @CsvSource({
    "DELTA, delta.targetFileSize, 100b",
    "ICEBERG, write.target-file-size-bytes, 100",
    "PAIMON, target-file-size, 100b"
  })
  void noBatchGivesWayToTheOneBeforeIt(TableKind kind, String property, String size)
      throws IOException {
    TestTable table =
        LAKE.create(
                Store.DISK,
                kind,
                OtherEngines.withVectors(kind, kind.define()).option(property, size))
            .fill(4, 2);
    for (TableFile file : table.files()) {
      OtherEngines.deleteRow(table, file, 0);
    }
    AtomicInteger passes = new AtomicInteger();

    MaintenanceReport report =
        binByBin(table, (rows, share) -> passes.addAndGet(share == 1 ? 1 : 0));

    assertThat(report.notes()).contains("It rewrote 4 data files.");
    assertThat(passes).hasValue(1);
    assertThat(table.files()).allMatch(file -> file.deletes() == null);
    assertThat(Libraries.rows(table, scratch))
        .extracting(row -> row.get(0))
        .containsExactlyInAnyOrder(1, 3, 5, 7);
  }

  @ParameterizedTest
  @EnumSource(names = {"CATALOG_MANAGED_DELTA", "ICEBERG_V3", "KEYED_PAIMON"})
  void theBatchesBeforeOneThatIsStoppedStand(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind, "part").fill(2, 2);
    Progress stopping =
        (rows, share) -> {
          if (share == 1) {
            throw new CancellationException();
          }
        };

    assertThatThrownBy(() -> binByBin(table, stopping)).isInstanceOf(CancellationException.class);

    assertThat(table.files()).hasSize(3);
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows(0, 4));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON", "KEYED_PAIMON"})
  void anOverwriteLeavesNoMergedRowWhicheverCommitsFirst(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind).fill(2, 1);
    table
        .stored()
        .write(
            Operation.OVERWRITE,
            Removal.EVERYTHING,
            writer -> {
              writer.addRows(rows(2, 3).iterator());
              table.run(Optimize.DEFAULT);
            });
    assertThat(table.read()).isEqualTo(rows(2, 3));

    table.append(rows(3, 4));
    Interruption.beforeCommit(table, () -> table.stored().overwrite(rows(4, 5).iterator()));
    assertThat(Libraries.rows(table, scratch)).isEqualTo(rows(4, 5));
  }

  @Test
  void followsASortOrderThatHasChangedMeanwhile() throws IOException {
    TestTable table = LAKE.create(TableKind.ICEBERG).fill(2, 2);
    Libraries.iceberg(table).replaceSortOrder().desc("id").commit();

    Interruption.beforeCommit(
        table,
        () -> LAKE.tarn().tables().alter(table.name, List.of(TableChange.renameColumn("id", "n"))));

    assertThat(table.read()).extracting(row -> row.get(0)).containsExactly(3, 2, 1, 0);
  }

  /** With so little temporary space, each bin is a batch. */
  private static MaintenanceReport binByBin(TestTable table, Progress progress) {
    Limits cramped = new Limits(null, 1, 1L, false);
    return new Maintainer(new Workplace(table.tarn, cramped, Interruption.observing(progress)))
        .run(table.info(), Optimize.DEFAULT);
  }
}
