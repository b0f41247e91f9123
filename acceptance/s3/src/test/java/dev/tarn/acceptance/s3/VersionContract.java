package dev.tarn.acceptance.s3;

import static dev.tarn.acceptance.s3.TableContract.A1;
import static dev.tarn.acceptance.s3.TableContract.A2;
import static dev.tarn.acceptance.s3.TableContract.B3;
import static dev.tarn.acceptance.s3.TableContract.B4;
import static dev.tarn.acceptance.s3.TableContract.ID;
import static dev.tarn.acceptance.s3.TableContract.IN_A;
import static dev.tarn.acceptance.s3.TableContract.N;
import static dev.tarn.acceptance.s3.TableContract.PART;
import static dev.tarn.acceptance.s3.TestTable.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.acceptance.Server;
import dev.tarn.api.Tarn;
import dev.tarn.api.activity.Event;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.rows.TableRows.Restored;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.rows.WriteLimits;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Time travel, restore and history, for every format on every store. */
interface VersionContract {
  Server server();

  Tarn tarn();

  @ParameterizedTest
  @EnumSource
  default void aRestoreIsANewVersionAndCanItselfBeUndone(TableKind kind, @TempDir Path scratch)
      throws IOException {
    TestTable table = kind.create(server(), tarn(), kind.define(List.of(ID, PART, N), "part"));
    long position = tarn().activity().position();
    TableRows rows = table.stored();
    long good = rows.append(List.of(A1, A2, B3).iterator()).version();
    long bad = rows.overwrite(List.of(B4).iterator()).version();

    Restored restored = rows.restore(AsOf.version(good));

    assertThat(table.library().open(scratch.resolve("restored")).rows())
        .containsExactlyInAnyOrder(A1, A2, B3);
    assertThat(drain(rows.read(bad))).containsExactly(B4);
    assertThat(rows.history())
        .extracting(Version::version, Version::operation, Version::user, Version::current)
        .startsWith(
            tuple(restored.version(), "RESTORE", "anonymous", true),
            tuple(bad, "OVERWRITE", "anonymous", false),
            tuple(good, "APPEND", "anonymous", false));
    assertThat(rows.history())
        .extracting(Version::rowsAdded, Version::rowsRemoved)
        .startsWith(
            kind == TableKind.KEYED_PAIMON ? tuple(null, null) : tuple(3L, 1L),
            tuple(1L, kind == TableKind.KEYED_PAIMON ? null : 3L),
            tuple(3L, 0L));

    server()
        .post("/api/tarn/v1/tables/" + table.name + "/restore", "{\"version\": %s}".formatted(bad));
    long latest = table.append(A1);
    assertThat(table.library().open(scratch.resolve("undone")).rows())
        .containsExactlyInAnyOrder(A1, B4);
    assertThat(rows.restore(AsOf.version(latest))).isEqualTo(new Restored(latest, latest));
    assertThat(tarn().activity().changes(position, 100).events())
        .filteredOn(event -> event.object().name().equals(table.name))
        .extracting(Event::action)
        .hasSize(5)
        .containsOnly(Event.Action.COMMIT);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "ICEBERG_V3", "PAIMON"})
  default void deletedRowsAreAsTheVersionHadThem(TableKind kind, @TempDir Path scratch)
      throws IOException {
    TableBuilder definition = kind.define(List.of(ID, PART, N), "part");
    kind.deletingRows().forEach(definition::option);
    TestTable table = kind.create(server(), tarn(), definition);
    long whole = table.append(A1, A2, B3);
    table.library().deleteRow(table.latest().files(IN_A).get(0), 0, scratch.resolve("deleting"));
    long deleted = table.latest().number();
    assertThat(table.stored().history().get(0))
        .extracting(Version::rowsAdded, Version::rowsRemoved)
        .containsExactly(0L, 1L);

    table.stored().restore(AsOf.version(whole));
    assertThat(table.library().open(scratch.resolve("whole")).rows())
        .containsExactlyInAnyOrder(A1, A2, B3);
    assertThat(table.stored().history().get(0))
        .extracting(Version::rowsAdded, Version::rowsRemoved)
        .containsExactly(1L, 0L);

    table.stored().restore(AsOf.version(deleted));
    assertThat(table.read()).containsExactlyInAnyOrder(A2, B3);

    table.write(Removal.EVERYTHING, B4);
    table.stored().restore(AsOf.version(deleted));
    assertThat(table.library().open(scratch.resolve("deleted")).rows())
        .containsExactlyInAnyOrder(A2, B3);
  }

  @ParameterizedTest
  @EnumSource
  default void aRestoreThatIsOvertakenOrLacksAFileChangesNothing(TableKind kind)
      throws IOException {
    TestTable table = kind.create(server(), tarn(), kind.define(List.of(ID, PART, N), "part"));
    AsOf first = AsOf.version(table.append(A1));
    Location file = table.latest().files(Filter.ALL).get(0).location();
    table.write(Removal.EVERYTHING, B3);
    // The user is asked for once the restore is planned, and before it commits.
    TableAccess overtaken =
        new TableAccess(
            table.info(),
            table.storage,
            tarn().commits(),
            () -> "after " + table.append(B4),
            () -> false,
            false,
            remark -> {});

    assertThatThrownBy(() -> Tables.open(overtaken, WriteLimits.forThisHeap()).restore(first))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("another writer has just committed");
    assertThat(table.everyFile()).filteredOn(file.parent()::contains).containsExactly(file);

    table.storage.delete(file);
    assertThatThrownBy(() -> table.stored().restore(first))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll(file.lastSegment(), "is gone");
    assertThat(table.read()).containsExactlyInAnyOrder(B3, B4);
  }
}
