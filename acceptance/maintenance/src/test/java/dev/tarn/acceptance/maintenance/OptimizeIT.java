package dev.tarn.acceptance.maintenance;

import static dev.tarn.acceptance.maintenance.TestTable.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.maintenance.Lake.Store;
import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Type;
import dev.tarn.engine.SqlSession;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.maintenance.Maintainer;
import dev.tarn.engine.maintenance.Workplace;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.sql.Scope;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.rows.TableWriter;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What an optimize does in every format. */
class OptimizeIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @TempDir Path scratch;

  @ParameterizedTest
  @EnumSource(TableKind.class)
  void mergesEachPartitionAndChangesNoRow(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind, "part").fill(3, 4);
    long filled = table.stored().version(null).number();
    Set<Location> before = table.everyFile();

    MaintenanceReport plan = table.run(new Optimize(null, List.of(), true));
    assertThat(plan.outcome()).isEqualTo(Outcome.PLANNED);
    assertThat(plan.after().files()).isEqualTo(2);
    assertThat(table.everyFile()).isEqualTo(before);

    MaintenanceReport report = table.run(Optimize.DEFAULT);
    assertThat(report.outcome()).isEqualTo(Outcome.DONE);
    assertThat(report.before())
        .isEqualTo(plan.before())
        .extracting(FileTotals::files)
        .isEqualTo(6L);
    assertThat(table.files()).hasSize(2).hasSize((int) report.after().files());
    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(rows(0, 12));
    assertThat(table.sql("FROM $t AT (VERSION => %s)".formatted(filled))).hasSize(12);
    List<TableRows.Version> history = table.stored().history();
    assertThat(history.get(0).version()).isEqualTo(report.version());
    assertThat(history.stream().takeWhile(version -> version.version() != filled))
        .isNotEmpty()
        .allSatisfy(
            version -> {
              assertThat(version.operation()).isEqualTo("OPTIMIZE");
              assertThat(version.user()).isEqualTo(LAKE.tarn().access().caller());
              assertThat(List.of(version.rowsAdded(), version.rowsRemoved())).containsOnly(0L);
            });

    Set<Location> after = table.everyFile();
    assertThat(table.run(Optimize.DEFAULT).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
    assertThat(table.everyFile()).isEqualTo(after);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG_V3", "PAIMON", "KEYED_PAIMON"})
  void mergesLargerFilesInS3UnderASeal(TableKind kind) throws IOException {
    TestTable table = LAKE.create(Store.S3, kind, kind.define("part"));
    List<Row> all = fillInBulk(table);
    Workplace sealed =
        new Workplace(LAKE.tarn(), new Limits(256L << 20, 1, null, true), text -> {});

    MaintenanceReport report = new Maintainer(sealed).run(table.info(), Optimize.DEFAULT);

    assertThat(report.after().files()).isEqualTo(1);
    assertThat(new HashSet<>(Libraries.rows(table, scratch))).isEqualTo(new HashSet<>(all));
    assertThat(writerOf(table).contains("DuckDB")).isEqualTo(kind != TableKind.KEYED_PAIMON);
  }

  @ParameterizedTest
  @CsvSource({
    "DELTA, delta.enableRowTracking, false",
    "DELTA, delta.enableRowTracking, true",
    "ICEBERG_V3, , false",
    "ICEBERG_V3, , true",
    "PAIMON, row-tracking.enabled, false"
  })
  void rowsKeepTheirIdsAndVersions(TableKind kind, String property, boolean bulk)
      throws IOException {
    TableBuilder definition = OtherEngines.withVectors(kind, kind.define());
    TestTable table =
        LAKE.create(
            Store.DISK, kind, property == null ? definition : definition.option(property, "true"));
    if (bulk) {
      fillInBulk(table);
    }
    // The second time some rows have been moved before.
    for (int round = 1; round <= 2; round++) {
      table.append(rows(-4 * round, 4 - 4 * round));
      OtherEngines.deleteRow(table, table.files().get(0), 1);
      if (kind == TableKind.ICEBERG_V3) {
        OtherEngines.deleteEqual(table, table.files().get(0), 2 - 4 * round);
      }
      Set<Row> before = new HashSet<>(Libraries.rowsWithIds(table, scratch));

      table.run(Optimize.DEFAULT);

      assertThat(table.files()).singleElement().extracting(TableFile::deletes).isNull();
      assertThat(new HashSet<>(Libraries.rowsWithIds(table, scratch))).isEqualTo(before);
      assertThat(before.stream().map(row -> row.get(3)))
          .doesNotContainNull()
          .doesNotHaveDuplicates();
      assertThat(writerOf(table).contains("DuckDB")).isEqualTo(bulk);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "ICEBERG_V3", "PAIMON"})
  void appliesEvenOneDeleteButOnlyByHand(TableKind kind) throws IOException {
    TestTable table = LAKE.create(Store.DISK, kind, OtherEngines.withVectors(kind, kind.define()));
    table.append(rows(0, 100));
    OtherEngines.deleteRow(table, table.files().get(0), 0);

    assertThat(table.run(Optimize.IF_DUE).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
    assertThat(table.run(Optimize.DEFAULT).outcome()).isEqualTo(Outcome.DONE);

    assertThat(table.files()).singleElement().extracting(TableFile::deletes).isNull();
    assertThat(Libraries.rows(table, scratch)).isEqualTo(rows(1, 100));
    assertThat(table.run(Optimize.DEFAULT).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON", "KEYED_PAIMON"})
  void aConditionChoosesTheFiles(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind, "part").fill(2, 4);

    assertThat(table.run(where("part = 'none'")).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
    assertThat(table.run(where("part = 'even'")).after().files()).isEqualTo(3);

    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows(0, 8));
    assertThatThrownBy(() -> table.run(where("prat = 'even'")))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("There is no column 'prat'");
    assertThatThrownBy(() -> table.run(where("true) OR (true")))
        .isInstanceOf(InvalidArgumentException.class);
  }

  @ParameterizedTest
  @CsvSource({"DELTA, false", "ICEBERG, true", "PAIMON, false", "PAIMON, true"})
  void sortsByTheColumnsThatAreNamed(TableKind kind, boolean bulk) throws IOException {
    TestTable table = LAKE.create(kind).fill(2, 6);
    if (bulk) {
      fillInBulk(table);
    }
    List<Row> sorted = table.sql("FROM $t ORDER BY part, note");

    table.run(new Optimize(null, List.of("PART", "note"), false));

    assertThat(Libraries.rows(table, scratch)).isEqualTo(sorted);
    assertThatThrownBy(() -> table.run(new Optimize(null, List.of("size"), false)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageEndingWith("it has no column 'size' to sort by; it has id, part, note.");
  }

  @ParameterizedTest
  @CsvSource({
    "DELTA, delta.targetFileSize, 8kb",
    "ICEBERG, write.target-file-size-bytes, 6144",
    "PAIMON, target-file-size, 6kb"
  })
  void filesGetTheSizeThatTheTableNames(TableKind kind, String property, String size)
      throws IOException {
    TestTable table = LAKE.create(Store.DISK, kind, kind.define().option(property, size));
    for (int i = 0; i < 12; i++) {
      table.append(noisyRows(i * 40, i * 40 + 40));
    }

    table.run(Optimize.DEFAULT);

    assertThat(table.files()).hasSizeBetween(2, 6);
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(noisyRows(0, 480));
    assertThat(table.run(Optimize.DEFAULT).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
  }

  @ParameterizedTest
  @CsvSource({"DELTA, 5000", "ICEBERG, 8", "ICEBERG, 5000", "PAIMON, 8"})
  void awkwardValuesAndChangedColumnsStayAsTheyAre(TableKind kind, int count) throws IOException {
    Name name = LAKE.schema(Store.DISK).child("awkward_" + kind.format + count);
    String values =
        """
        SELECT i::INT AS id, ['NaN', '-0.0', '-inf', NULL][i %% 4 + 1]::DOUBLE AS d, 0.1::FLOAT AS f,
          DATE '0001-01-01' + i::INT AS day, TIMESTAMP '1582-10-10 00:00:00.000001' AS moment,
          -1.5::DECIMAL(38, 9) AS amount, unhex(sha256(i::TEXT)) AS bytes, [[], NULL, [i, NULL]] AS lists,
          MAP {'b': NULL, 'a': {'x': 'NaN'::FLOAT}} AS pairs,
          [NULL, {'n': NULL}, {'n': ''}][i %% 3 + 1] AS nested, 'old' AS note
        FROM range(%s) r(i)
        """
            .formatted(count);
    String create = "CREATE TABLE %s WITH (format = '%s') AS ".formatted(name.last(), kind.format);
    LAKE.tarn().sql(create + values, name.parent()).close();
    TestTable table = new TestTable(kind, LAKE.server(), LAKE.tarn(), name);
    LAKE.tarn().tables().alter(name, List.of(TableChange.dropColumn("note")));
    LAKE.tarn().tables().alter(name, List.of(TableChange.addColumn("note", Type.STRING)));
    if (kind != TableKind.DELTA) {
      // DuckDB is not asked to widen a FLOAT.
      TableChange wider =
          count > 8
              ? TableChange.updateColumnType("id", Type.LONG)
              : TableChange.updateColumnType("f", Type.DOUBLE);
      LAKE.tarn().tables().alter(name, List.of(wider));
    }
    table.sql("INSERT INTO $t " + values);
    Set<Row> before = new HashSet<>(table.read());

    assertThat(table.run(Optimize.DEFAULT).after().files()).isEqualTo(1);

    assertThat(new HashSet<>(table.read())).hasSize(2 * count).isEqualTo(before);
    assertThat(writerOf(table).contains("DuckDB")).isEqualTo(count > 8);
  }

  /** A writer reckons with the size that rows have before they are compressed. */
  @ParameterizedTest
  @CsvSource({
    "DELTA, delta.targetFileSize, parquet",
    "ICEBERG, write.target-file-size-bytes, parquet",
    "PAIMON, target-file-size, parquet",
    "PAIMON, target-file-size, orc"
  })
  void rowsThatCompressWellAreNotMergedForEver(TableKind kind, String property, String files)
      throws IOException {
    TestTable table =
        LAKE.create(
            Store.DISK, kind, kind.define().option(property, "60000").option("file.format", files));
    for (int from : List.of(0, 1500)) {
      table.append(
          IntStream.range(from, from + 1500)
              .mapToObj(id -> Row.of(id, "a", "x".repeat(100)))
              .toList());
    }

    assertThat(table.run(Optimize.DEFAULT).after().files()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(TableKind.class)
  void passesAnAppendThatCommitsFirst(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind).fill(2, 2);
    Set<Location> merged = locations(table);
    AtomicInteger passes = new AtomicInteger();

    Interruption.beforeCommit(table, passes, () -> table.append(rows(4, 6)));

    // The second pass merges the appended file, and has not had to merge the first two again.
    assertThat(table.stored().history().stream().filter(OptimizeIT::isOptimize))
        .hasSizeGreaterThanOrEqualTo(2);
    assertThat(passes).hasValue(2);
    assertThat(locations(table)).hasSize(1).doesNotContainAnyElementsOf(merged);
    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(rows(0, 6));
  }

  @ParameterizedTest
  @EnumSource(names = "ICEBERG_V3", mode = EnumSource.Mode.EXCLUDE)
  void losesNothingToAStatementThatCommitsFirst(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind).fill(3, 2);

    Interruption.beforeCommit(table, () -> table.sql("DELETE FROM $t WHERE id = 0"));

    assertThat(table.files()).hasSize(1);
    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(rows(1, 6));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "ICEBERG_V3", "PAIMON"})
  void givesWayToAVectorThatCommitsFirstAndLeavesNoFile(TableKind kind) throws IOException {
    TestTable table =
        LAKE.create(Store.DISK, kind, OtherEngines.withVectors(kind, kind.define())).fill(2, 2);
    TableFile first = table.files().get(0);
    Set<Location> before = table.everyFile();

    Interruption.beforeCommit(table, () -> OtherEngines.deleteRow(table, first, 0));

    assertThat(Libraries.rows(table, scratch)).containsExactlyInAnyOrderElementsOf(rows(1, 4));
    assertThat(table.everyFile())
        .filteredOn(file -> !before.contains(file) && TableWriter.isOwnName(file.lastSegment()))
        .containsExactlyElementsOf(locations(table));
  }

  @ParameterizedTest
  @EnumSource(names = "ICEBERG_V3", mode = EnumSource.Mode.EXCLUDE)
  void aStatementRunsAgainAfterAnOptimizeThatCommitsFirst(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind).fill(2, 2);
    AtomicBoolean optimized = new AtomicBoolean();
    // A statement shows its progress only once it has chosen its version.
    Observer observer =
        Interruption.observing(
            (count, share) -> {
              if (!optimized.getAndSet(true)) {
                table.run(Optimize.DEFAULT);
              }
            });

    new SqlSession(
            Scope.confined(LAKE.tarn(), table.name.parent(), Scope.ViewOwners.NONE),
            Limits.forTransfers(),
            observer)
        .run("UPDATE %s SET note = 'new' WHERE id = 0".formatted(table.name.last()))
        .close();

    assertThat(table.stored().history()).anyMatch(OptimizeIT::isOptimize);
    assertThat(Libraries.rows(table, scratch))
        .hasSize(4)
        .contains(Row.of(0, "even", "new"))
        .containsAll(rows(1, 4));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON", "KEYED_PAIMON"})
  void workThatIsCancelledLeavesNoFile(TableKind kind) throws IOException {
    TestTable table = LAKE.create(kind, "part").fill(2, 4);
    Set<Location> before = table.everyFile();

    assertThatThrownBy(
            () ->
                Interruption.beforeCommit(
                    table,
                    () -> {
                      throw new CancellationException();
                    }))
        .isInstanceOf(CancellationException.class);

    assertThat(table.everyFile()).isEqualTo(before);
  }

  @Test
  void saysSoIfAConditionCannotChooseFiles() {
    TestTable table = LAKE.create(TableKind.ICEBERG);
    List<String> remarks = new ArrayList<>();
    Maintainer maintainer =
        new Maintainer(new Workplace(LAKE.tarn(), Limits.forTransfers(), remarks::add));

    maintainer.run(table.info(), where("id = 7"));
    maintainer.run(table.info(), where("id % 7 = 0"));

    assertThat(remarks).singleElement().asString().contains("rules out no file");
  }

  @Test
  void skipsATableOfPlainFiles() {
    Name name = LAKE.schema(Store.DISK).child("plain_files");
    TableInfo plain =
        LAKE.tarn()
            .tables()
            .create(
                name,
                TableDefinition.newBuilder("parquet")
                    .column("id", Type.INT)
                    .location(scratch.toString())
                    .build());

    MaintenanceReport report = LAKE.tarn().maintenance().run(plain, Optimize.DEFAULT);

    assertThat(report.outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(report.notes()).singleElement().asString().contains("Delta, Iceberg and Paimon");
  }

  /** Adds files of one partition that are large enough for DuckDB to merge. */
  private static List<Row> fillInBulk(TestTable table) {
    table.append(noisyRows(100, 4100));
    table.append(noisyRows(4100, 8100));
    return noisyRows(100, 8100);
  }

  private static List<Row> noisyRows(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(
            id -> {
              byte[] noise = new byte[36];
              new SplittableRandom(id).nextBytes(noise);
              return Row.of(id, "a b+c%/é", Base64.getEncoder().encodeToString(noise));
            })
        .toList();
  }

  private static String writerOf(TestTable table) throws IOException {
    return Footers.of(new ParquetFile(table.storage, table.files().get(0).location()))
        .getFileMetaData()
        .getCreatedBy();
  }

  private static Optimize where(String condition) {
    return new Optimize(condition, List.of(), false);
  }

  private static boolean isOptimize(TableRows.Version version) {
    return version.operation().equals("OPTIMIZE");
  }

  private static Set<Location> locations(TestTable table) throws IOException {
    return table.files().stream().map(TableFile::location).collect(Collectors.toSet());
  }
}
