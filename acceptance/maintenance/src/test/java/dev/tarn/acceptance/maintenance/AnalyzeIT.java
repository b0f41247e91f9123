package dev.tarn.acceptance.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.ColumnStatistics;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AnalyzeIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "ICEBERG_V3")
  void describesTheLiveRowsUntilTheyChange(TableKind kind) {
    Lake.Store store = kind.name().equalsIgnoreCase(kind.format) ? Lake.Store.S3 : Lake.Store.DISK;
    TestTable table = LAKE.create(store, kind, kind.define("part")).fill(2, 6);
    table.sql("DELETE FROM $t WHERE id = 0");
    long version = table.append(List.of(Row.of(50, "even", null)));

    assertThat(table.run(new Analyze(List.of(), true)).outcome()).isEqualTo(Outcome.PLANNED);
    assertThat(table.tarn.maintenance().statistics(table.info())).isEmpty();
    assertThat(table.run(Analyze.DEFAULT).outcome()).isEqualTo(Outcome.DONE);

    TableStatistics found = statistics(table);
    assertThat(found.version()).isEqualTo(version);
    assertThat(found.stale()).isFalse();
    assertThat(found.rows()).isEqualTo(12);
    assertThat(found.columns())
        .containsExactly(
            new ColumnStatistics("id", Type.INT, 0L, 12L, 1, 50, null, null),
            new ColumnStatistics("part", Type.STRING, 0L, 2L, "a b+c%/é", "even", 7L, 9L),
            new ColumnStatistics("note", Type.STRING, 1L, 11L, "note 1", "note 9", 7L, 7L));
    assertThat(table.run(Analyze.DEFAULT).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);

    table.append(TestTable.rows(60, 61));

    assertThat(statistics(table))
        .isEqualTo(new TableStatistics(version, found.analyzedAt(), true, 12L, found.columns()));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  void knowsTheBoundsOfEveryType(TableKind kind) {
    TableBuilder definition =
        TableDefinition.newBuilder(kind.format)
            .column("flag", Type.BOOLEAN)
            .column("big", Type.LONG)
            .column("real", Type.FLOAT)
            .column("double", Type.DOUBLE)
            .column("money", Type.decimal(30, 2))
            .column("day", Type.DATE)
            .column("at", Type.TIMESTAMP)
            .column("local", Type.TIMESTAMP_NTZ)
            .column("it's text", Type.STRING)
            .column("bytes", Type.BINARY)
            .column("list", Type.array(Type.INT));
    TestTable table = LAKE.create(Lake.Store.DISK, kind, definition);
    Row low =
        Row.of(
            false,
            Long.MIN_VALUE,
            0.1f,
            Double.NEGATIVE_INFINITY,
            new BigDecimal("-0.50"),
            LocalDate.of(1500, 3, 1),
            Instant.parse("1969-12-31T23:59:59.999999Z"),
            LocalDateTime.parse("1900-01-01T00:00"),
            "",
            new byte[0],
            List.of(1));
    Row high =
        Row.of(
            true,
            Long.MAX_VALUE,
            3e38f,
            0.1,
            new BigDecimal("1234567890123456789012.34"),
            LocalDate.of(9999, 12, 31),
            Instant.parse("2030-03-31T02:30:00.000001Z"),
            LocalDateTime.parse("2030-03-31T02:30:00.5"),
            "😀",
            new byte[] {-1, 0},
            null);
    Row between =
        Row.of(null, null, Float.NaN, Double.NaN, null, null, null, null, "\uFFFD", null, null);
    table.append(List.of(low, between, high));

    table.run(Analyze.DEFAULT);

    List<ColumnStatistics> columns = statistics(table).columns();
    for (int i = 0; i < 9; i++) {
      assertThat(columns.get(i))
          .extracting(ColumnStatistics::min, ColumnStatistics::max, ColumnStatistics::distinct)
          .containsExactly(low.get(i), high.get(i), between.get(i) == null ? 2L : 3L);
    }
    assertThat(columns.subList(9, 11))
        .extracting(
            ColumnStatistics::nulls, ColumnStatistics::distinct, ColumnStatistics::maxLength)
        .containsExactly(tuple(1L, 2L, 2L), tuple(2L, null, null));
    table.append(List.of(low));
    assertThat(table.read()).hasSize(4);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  void followsARenamedColumnAndNotItsName(TableKind kind) {
    TableBuilder definition = kind.define();
    if (kind == TableKind.DELTA) {
      definition.option("delta.columnMapping.mode", "name");
    }
    TestTable table = LAKE.create(Lake.Store.DISK, kind, definition).fill(1, 3);
    table.run(new Analyze(List.of("note"), false));

    table
        .tarn
        .tables()
        .alter(table.name, List.of(new ColumnChange.RenameColumn(List.of("note"), "old")));
    table
        .tarn
        .tables()
        .alter(table.name, List.of(new ColumnChange.RenameColumn(List.of("part"), "note")));

    assertThat(statistics(table).columns())
        .extracting(ColumnStatistics::name, ColumnStatistics::max)
        .containsExactly(tuple("old", "note 2"));
    assertThatThrownBy(() -> table.run(new Analyze(List.of("part"), false)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("has no column 'part'");
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "PAIMON"})
  void aVacuumTakesOutTheBoundsOnceTheyAreStale(TableKind kind) {
    TestTable table = LAKE.create(kind).fill(1, 3);
    Vacuum all = new Vacuum(Duration.ZERO, true, false);
    table.run(Analyze.DEFAULT);
    table.run(all);
    assertThat(statistics(table).columns().get(2).max()).isEqualTo("note 2");

    table.stored().overwrite(TestTable.rows(0, 2).iterator());
    table.run(all);

    assertThat(table.tarn.maintenance().statistics(table.info()).toString())
        .doesNotContain("note 2");
  }

  @Test
  void expiresNoPaimonSnapshot() {
    TableBuilder brief =
        TableKind.PAIMON
            .define()
            .option("snapshot.num-retained.min", "1")
            .option("snapshot.num-retained.max", "2");
    TestTable table = LAKE.create(Lake.Store.DISK, TableKind.PAIMON, brief).fill(2, 1);

    assertThat(table.run(Analyze.DEFAULT).version()).isEqualTo(3);

    assertThat(table.stored().history())
        .extracting(version -> version.operation())
        .containsExactly("ANALYZE", "APPEND", "APPEND");
  }

  static TableStatistics statistics(TestTable table) {
    return table.tarn.maintenance().statistics(table.info()).orElseThrow();
  }
}
