package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TableKind.KEYED_PAIMON;
import static dev.tarn.acceptance.maintenance.TableKind.PAIMON;
import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.maintenance.Lake.Store;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.api.table.Tables;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.Contents;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.StreamTableScan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to optimizing a Paimon table. */
class OptimizePaimonIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @TempDir Path scratch;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "write-only=true",
        "bucket=-1",
        "merge-engine=partial-update",
        "merge-engine=aggregation fields.note.aggregate-function=listagg",
        "merge-engine=first-row",
        "changelog-producer=input",
        "changelog-producer=lookup",
        "changelog-producer=full-compaction",
        "deletion-vectors.enabled=true compaction.max-size-amplification-percent=99999 compaction.size-ratio=0",
        "record-level.expire-time=1s record-level.time-field=id write-only=true"
      })
  void aTableWithAKeyKeepsItsRowsAndItsMirrorOpens(String options) throws IOException {
    TestTable table = create(KEYED_PAIMON, options);
    table.append(rows(0, 300));
    table.append(List.of(Row.of(1, null, "again"), Row.of(300, "new", null)));
    List<Row> before = Libraries.rows(table, scratch);

    table.run(Optimize.DEFAULT);

    assertThat(table.files()).singleElement().extracting(TableFile::deletes).isNull();
    assertThat(Libraries.rows(table, scratch))
        .hasSize(301)
        .containsExactlyInAnyOrderElementsOf(before);
    assertThat(Libraries.iceberg(table).currentSnapshot().summary())
        .containsEntry("total-records", "301");
    assertThat(table.run(Optimize.DEFAULT).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
  }

  @Test
  void aMirrorThatIsRefusedNamesTheCommand() {
    TestTable table = LAKE.create(KEYED_PAIMON).fill(1, 2).fill(1, 2);

    assertThatThrownBy(() -> Libraries.iceberg(table)).hasMessageContaining("tarn table optimize");
  }

  @ParameterizedTest
  @EnumSource(names = {"PAIMON", "KEYED_PAIMON"})
  void aStreamSeesNothingAndNoSnapshotExpires(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind).fill(3, 2);
    LAKE.tarn()
        .tables()
        .alter(
            table.name,
            List.of(
                TableChange.setOption("snapshot.num-retained.min", "1"),
                TableChange.setOption("snapshot.num-retained.max", "1")));
    FileStoreTable loaded = Libraries.paimon(table.folder.toPath());
    StreamTableScan stream = loaded.newReadBuilder().newStreamScan();
    assertThat(stream.plan().splits()).isNotEmpty();

    table.run(Optimize.DEFAULT);

    assertThat(stream.plan().splits()).isEmpty();
    assertThat(loaded.snapshotManager().earliestSnapshotId()).isEqualTo(1);
    Snapshot latest = loaded.snapshotManager().latestSnapshot();
    assertThat(latest.commitKind()).isEqualTo(Snapshot.CommitKind.COMPACT);
    assertThat(loaded.store().manifestListFactory().create().readDataManifests(latest))
        .singleElement()
        .matches(manifest -> manifest.numDeletedFiles() == 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bucket=1 bucket-key=id", "file.format=avro"})
  void filesThatOnlyPaimonWritesKeepTheOrderOfTheirRows(String options) throws IOException {
    TestTable table = create(PAIMON, options + " deletion-vectors.enabled=true").fill(3, 2);
    OtherEngines.deleteRow(table, table.files().get(0), 0);

    table.run(Optimize.DEFAULT);

    assertThat(table.files()).singleElement().extracting(TableFile::deletes).isNull();
    assertThat(Libraries.rows(table, scratch)).isEqualTo(rows(1, 6));
    assertThat(Libraries.paimon(table.folder.toPath()).store().newIndexFileHandler().scanEntries())
        .isEmpty();
    assertThat(table.run(new Optimize(null, List.of("note"), false)).outcome())
        .isEqualTo(Outcome.SKIPPED);
  }

  @Test
  void filesThatAreLeftAloneKeepTheirVectors() throws IOException {
    TestTable table =
        create(PAIMON, "bucket=1 bucket-key=id deletion-vectors.enabled=true").fill(2, 2);
    for (TableFile file : table.files()) {
      OtherEngines.deleteRow(table, file, 0);
    }

    table.run(new Optimize("id < 2", List.of(), false));

    assertThat(table.files()).filteredOn(file -> file.deletes() != null).hasSize(1);
    assertThat(Libraries.rows(table, scratch)).extracting(row -> row.get(0)).containsExactly(1, 3);
  }

  /** Paimon moves a file that is large for its table to the top level, and writes none for it. */
  @Test
  void givingUpDeletesNoFileThatWasOnlyToChangeItsLevel() throws IOException {
    TestTable table = create(KEYED_PAIMON, "target-file-size=100b write-only=true").fill(2, 2);

    assertThatThrownBy(
            () ->
                Interruption.beforeCommit(
                    table,
                    () -> {
                      throw new IllegalStateException("stop");
                    }))
        .hasMessage("stop");

    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(rows(0, 4));
  }

  @Test
  void norDoesAWriteThatIsRefusedAfterItsOwnCompaction() throws IOException {
    TestTable table =
        create(
                KEYED_PAIMON,
                "target-file-size=100b num-sorted-run.compaction-trigger=2 write-only=true")
            .fill(2, 2);
    Tables tables = LAKE.tarn().tables();
    tables.alter(table.name, List.of(TableChange.setOption("write-only", "false")));
    Contents<RuntimeException> overtaken =
        writer -> {
          writer.addRows(rows(4, 6).iterator());
          tables.alter(table.name, List.of(TableChange.renameColumn("note", "text")));
        };

    assertThatThrownBy(() -> table.stored().write(Operation.APPEND, Removal.NOTHING, overtaken))
        .isInstanceOf(ConflictException.class);

    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(rows(0, 4));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30_000})
  void textIsNotFittedToItsLength(int count) throws Exception {
    TestTable table =
        LAKE.create(
            Store.DISK, PAIMON, PAIMON.define().column("code", new Type.Sized(Type.Kind.CHAR, 3)));
    for (String code : List.of("a", "ab")) {
      BatchWriteBuilder writes = Libraries.paimon(table.folder.toPath()).newBatchWriteBuilder();
      try (BatchTableWrite write = writes.newWrite();
          BatchTableCommit commit = writes.newCommit()) {
        for (int id : new SplittableRandom(0).ints(count).toArray()) {
          write.write(
              GenericRow.of(
                  id, null, BinaryString.fromString("" + id), BinaryString.fromString(code)));
        }
        commit.commit(write.prepareCommit());
      }
    }

    assertThat(table.run(Optimize.DEFAULT).after().files()).isEqualTo(1);

    assertThat(Libraries.rows(table, scratch).stream().map(row -> row.get(3)).distinct())
        .containsExactlyInAnyOrder("a", "ab");
  }

  @Test
  void paimonReadsEachTypeThatTarnHasWrittenAnew() throws IOException {
    TestTable table = LAKE.create(PAIMON);
    String values =
        """
        SELECT 1::TINYINT a, 2::SMALLINT b, 1.5::DECIMAL(5,2) c, 2.5::DECIMAL(15,2) d, 3.5::DECIMAL(30,2) e,
          DATE '2030-01-02' f, TIMESTAMP '2030-01-02 03:04:05.678901' g, now() h, 'x'::BLOB i, [1, NULL] j,
          MAP {'k': [2]} k, {'n': 1, 'm': {'o': 'p'}} l, true m, 1.5::FLOAT n
        """;
    table.sql("CREATE TABLE $t_types WITH (format = 'paimon') AS " + values);
    table.sql("INSERT INTO $t_types " + values);
    TestTable types =
        new TestTable(
            PAIMON,
            LAKE.server(),
            LAKE.tarn(),
            table.name.parent().child(table.name.last() + "_types"));
    List<Row> before = types.read();

    assertThat(types.run(Optimize.DEFAULT).after().files()).isEqualTo(1);

    // Only Paimon's reader reads a file whose columns are no longer the table's.
    LAKE.tarn().tables().alter(types.name, List.of(TableChange.renameColumn("a", "z")));
    assertThat(types.read()).isEqualTo(before);
  }

  @Test
  void skipsATableWhoseRowsAreInSeveralFiles() {
    TestTable table = create(PAIMON, "row-tracking.enabled=true data-evolution.enabled=true");

    MaintenanceReport report = table.run(Optimize.DEFAULT);

    assertThat(report.outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(report.notes()).singleElement().asString().contains("data-evolution.enabled");
  }

  private static TestTable create(TableKind kind, String options) {
    TableBuilder table = kind.define();
    for (String option : options.split(" ", -1)) {
      table.option(option.split("=", -1)[0], option.split("=", -1)[1]);
    }
    return LAKE.create(Store.DISK, kind, table);
  }
}
