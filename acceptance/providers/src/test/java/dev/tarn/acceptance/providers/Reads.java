package dev.tarn.acceptance.providers;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Reads as a query does: some columns of the splits that a filter leaves. */
record Reads(StoredTable table, TableVersion version) {
  static Reads of(StoredTable table) {
    return new Reads(table, table.version(null));
  }

  static Reads of(Tarn tarn, Name table) {
    return of(dev.tarn.formats.rows.Tables.open(tarn, tarn.tables().load(table)));
  }

  static Filter is(String column, Filter.Operator operator, Object value) {
    return new Filter.Compare(column, operator, value);
  }

  Scan scan() {
    return table.scan(version, Filter.ALL);
  }

  RowReader open(Filter filter, List<Integer> positions) {
    Scan all = table.scan(version, filter);
    List<Column> columns = positions.stream().map(all.columns()::get).toList();
    return new Scan(all.attempt(), all.storage(), columns, positions, all.splits()).rows();
  }

  List<Row> rows(Filter filter, Integer... positions) {
    List<Row> rows = new ArrayList<>();
    try (RowReader reader = open(filter, List.of(positions))) {
      reader.forEachRemaining(rows::add);
    }
    return rows;
  }

  List<Row> all() {
    return rows(
        Filter.ALL, IntStream.range(0, version.columns().size()).boxed().toArray(Integer[]::new));
  }

  /** The values of the first column. */
  List<Object> keys(Filter filter) {
    return rows(filter, 0).stream().map(row -> row.get(0)).toList();
  }
}
