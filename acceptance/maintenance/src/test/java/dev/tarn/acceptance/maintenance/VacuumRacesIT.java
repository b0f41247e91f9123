package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static dev.tarn.acceptance.maintenance.Vacuuming.ERASE;
import static dev.tarn.acceptance.maintenance.Vacuuming.age;
import static dev.tarn.acceptance.maintenance.Vacuuming.overwrite;
import static dev.tarn.acceptance.maintenance.Vacuuming.plant;
import static dev.tarn.acceptance.maintenance.Vacuuming.read;
import static dev.tarn.acceptance.maintenance.Vacuuming.runWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.TableRows;
import dev.tarn.formats.delta.DeltaTables;
import dev.tarn.formats.iceberg.rows.IcebergTables;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.Restore;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What happens between any two steps of a vacuum. */
class VacuumRacesIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  private static final Vacuum FORCED = new Vacuum(Duration.ofMillis(1), true, false);

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "CATALOG_MANAGED_DELTA", "ICEBERG", "PAIMON"})
  void aRestoreAtAnyStepIsRefusedOrWhole(TableKind kind) {
    Set<Boolean> outcomes = new HashSet<>();
    for (int step = 0; ; step++) {
      TestTable table = LAKE.create(kind);
      long first = table.append(rows(0, 2));
      overwrite(table, 2, 4);
      AtomicBoolean restored = new AtomicBoolean();

      boolean reached =
          runWith(
              table,
              FORCED,
              step,
              () -> {
                try {
                  table.stored().restore(AsOf.version(first));
                  restored.set(true);
                } catch (InvalidArgumentException e) {
                  assertThat(e).hasMessageContaining("expired");
                }
              });

      assertThat(table.read()).isEqualTo(restored.get() ? rows(0, 2) : rows(2, 4));
      requireEveryVersion(table);
      if (!reached) {
        break;
      }
      outcomes.add(restored.get());
    }
    assertThat(outcomes).containsExactlyInAnyOrder(true, false);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG"})
  void aRestoreThatWasPlannedBeforeAVacuumLosesToIt(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind);
    long first = table.append(rows(0, 2));
    overwrite(table, 2, 4);
    age(table, 10);
    TableAccess access =
        new TableAccess(
            table.info(),
            table.storage,
            table.tarn.commits(),
            () -> "me",
            () -> false,
            false,
            remark -> {});
    Restore restore =
        (kind == TableKind.DELTA ? new DeltaTables() : new IcebergTables())
            .open(access)
            .restore(AsOf.version(first));

    table.run(Vacuum.DEFAULT);

    assertThatThrownBy(() -> restore.commit("me")).isNotNull();
    assertThat(table.read()).isEqualTo(rows(2, 4));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  void theNextVacuumFinishesOneThatWasStopped(TableKind kind) throws IOException {
    for (int step = 3; ; step++) {
      TestTable table = LAKE.create(kind).fill(1, 2);
      List<Location> replaced = Vacuuming.dataFiles(table);
      overwrite(table, 2, 4);
      age(table, 10);
      try {
        runWith(
            table,
            Vacuum.DEFAULT,
            step,
            () -> {
              throw new CancellationException();
            });
        return;
      } catch (CancellationException e) {
        requireEveryVersion(table);
        table.run(Vacuum.DEFAULT);
        assertThat(table.everyFile()).doesNotContainAnyElementsOf(replaced);
      }
    }
  }

  @Test
  void aRecentOrphanGoesOnlyWhileNobodyWrites() throws IOException {
    TestTable table = LAKE.create(TableKind.ICEBERG).fill(1, 2);
    Path orphan =
        Files.setLastModifiedTime(
            plant(table, "data/orphan.parquet"), FileTime.from(Instant.now().minusSeconds(60)));
    AtomicInteger next = new AtomicInteger(2);

    MaintenanceReport busy =
        runWith(table, ERASE, () -> table.append(rows(next.get(), next.incrementAndGet())));
    assertThat(orphan).exists();
    assertThat(busy.notes()).anyMatch(note -> note.contains("Others are writing"));

    table.run(ERASE);
    assertThat(orphan).doesNotExist();
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows(0, next.get()));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG"})
  void aWriterCommitsNoFileThatWasDeleted(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind).fill(1, 2);
    Set<Location> committed = table.everyFile();

    assertThatThrownBy(
            () ->
                table
                    .stored()
                    .write(
                        Operation.APPEND,
                        Removal.NOTHING,
                        writer -> {
                          writer.addRows(rows(2, 4).iterator());
                          for (Location file : table.everyFile()) {
                            if (!committed.contains(file)) {
                              table.storage.delete(file);
                            }
                          }
                        }))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("deleted before the commit");
    assertThat(table.read()).isEqualTo(rows(0, 2));
  }

  private static void requireEveryVersion(TestTable table) {
    for (TableRows.Version version : table.stored().history()) {
      assertThat(read(table, AsOf.version(version.version())).size()).isIn(0, 2);
    }
  }
}
