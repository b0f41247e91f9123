package dev.tarn.engine.maintenance;

import static dev.tarn.engine.value.Quantities.count;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.ColumnStatistics;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.duckdb.QueryRelation;
import dev.tarn.engine.duckdb.Relation;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.progress.Progress;
import dev.tarn.engine.sql.QueryErrors;
import dev.tarn.engine.sql.SourceTypes;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.rows.StoredStatistics;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Does what {@link Analyze} asks, in one pass over the rows. */
record Analyzer(Workplace workplace) {
  /** The files of an object store are copied for DuckDB, so it is given this much at a time. */
  private static final long PART_BYTES = 1L << 30;

  MaintenanceReport run(TableInfo table, Analyze task) {
    Instant start = Instant.now();
    StoredTable stored;
    StoredStatistics statistics;
    try {
      stored = Tables.open(workplace.tarn(), table);
      statistics = stored.statistics(task.dryRun() ? AccessMode.READ : AccessMode.READ_WRITE);
    } catch (UnsupportedException e) {
      return MaintenanceReport.skipped(e.getMessage());
    }
    TableVersion version = statistics.analysis().version();
    List<String> notes = new ArrayList<>();
    List<Column> columns = columns(table, version, task, notes);
    if (columns.isEmpty()) {
      return MaintenanceReport.skipped(String.join(" ", notes));
    }
    List<String> names = columns.stream().map(Column::name).toList();
    Scan scan = stored.scan(version, Selection.ALL.withColumns(names), Filter.ALL);
    FileTotals files =
        new FileTotals(
            scan.splits().stream().mapToLong(split -> split.files().size()).sum(), scan.bytes());
    if (version.number() == TableVersion.NONE || areCurrent(statistics, names)) {
      return new MaintenanceReport(Outcome.NOTHING_TO_DO, files, files, null, notes);
    }
    if (task.dryRun()) {
      return new MaintenanceReport(Outcome.PLANNED, files, files, null, notes);
    }
    List<ColumnTally> tallies =
        columns.stream().map(column -> new ColumnTally(column, statistics.analysis())).toList();
    long rows = measure(scan, tallies);
    Long committed =
        statistics.write(
            new TableStatistics(
                version.number(),
                start,
                false,
                rows,
                tallies.stream().map(tally -> tally.result(rows)).toList()));
    notes.add(
        0,
        "Stored the statistics of %s and %s, which 'tarn table statistics' shows."
            .formatted(count(rows, "row"), count(columns.size(), "column")));
    return new MaintenanceReport(Outcome.DONE, files, files, committed, notes);
  }

  private static List<Column> columns(
      TableInfo table, TableVersion version, Analyze task, List<String> notes) {
    List<String> all = version.columns().stream().map(Column::name).toList();
    for (String name : task.columns()) {
      if (!all.contains(name)) {
        throw new InvalidArgumentException(
            "%s has no column '%s'. Its columns are: %s."
                .formatted(table.name().display(), name, String.join(", ", all)));
      }
    }
    List<Column> columns = new ArrayList<>();
    for (Column column : version.columns()) {
      if (!task.columns().isEmpty() && !task.columns().contains(column.name())) {
        continue;
      }
      if (SourceTypes.readable(column.type()).isPresent()) {
        columns.add(column);
      } else {
        notes.add(
            "The column '%s' is left out, as Tarn cannot read a %s."
                .formatted(column.name(), column.type()));
      }
    }
    return columns;
  }

  /** Statistics that cannot be read are replaced. Another engine's may have no count of nulls. */
  private static boolean areCurrent(StoredStatistics statistics, List<String> columns) {
    try {
      return statistics.read().stream()
          .filter(known -> !known.stale())
          .flatMap(known -> known.columns().stream())
          .filter(column -> column.nulls() != null)
          .map(ColumnStatistics::name)
          .toList()
          .containsAll(columns);
    } catch (StorageException | InvalidArgumentException damaged) {
      return false;
    }
  }

  /** Gives the number of rows. */
  private long measure(Scan scan, List<ColumnTally> tallies) {
    List<Scan> parts = parts(scan);
    long rows = 0;
    try (Progress whole = workplace.observer().begin("Analyzing")) {
      for (int i = 0; i < parts.size(); i++) {
        int done = i;
        rows +=
            measure(
                parts.get(i),
                tallies,
                (read, share) -> whole.advance(0, (done + share) / parts.size()));
      }
      whole.advance(0, 1);
    } catch (Declined e) {
      throw QueryErrors.of(e);
    }
    return rows;
  }

  private long measure(Scan part, List<ColumnTally> tallies, Progress progress) throws Declined {
    try (DuckDb database = DuckDb.open(workplace.limits())) {
      List<Column> columns = tallies.stream().map(ColumnTally::queried).toList();
      Relation relation = QueryRelation.of(part, columns, Long.MAX_VALUE, database, progress);
      StringJoiner query =
          new StringJoiner(", ", "SELECT count(*), ", " FROM (" + relation.sql() + ")");
      for (int i = 0; i < tallies.size(); i++) {
        query.add(tallies.get(i).aggregates(Sql.column(i), database));
      }
      return database
          .run(
              query.toString(),
              progress,
              row -> {
                for (int i = 0; i < tallies.size(); i++) {
                  tallies.get(i).add(row, 2 + i * ColumnTally.RESULTS);
                }
                return row.getLong(1);
              })
          .get(0);
    }
  }

  private static List<Scan> parts(Scan scan) {
    List<Scan> parts = new ArrayList<>();
    List<Split> splits = scan.splits();
    int from = 0;
    long bytes = 0;
    for (int i = 0; i < splits.size(); i++) {
      bytes += scan.only(splits.get(i)).bytes();
      if (bytes >= PART_BYTES || i + 1 == splits.size()) {
        parts.add(scan.only(splits.subList(from, i + 1)));
        from = i + 1;
        bytes = 0;
      }
    }
    return parts;
  }
}
