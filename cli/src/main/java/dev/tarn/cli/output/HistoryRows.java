package dev.tarn.cli.output;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.Iterator;
import java.util.List;

/** A table's versions as rows, so that they print in every format that rows do. */
public final class HistoryRows implements RowReader {
  private static final List<Column> COLUMNS =
      List.of(
          Column.of("version", Type.LONG),
          Column.of("timestamp", Type.TIMESTAMP),
          Column.of("operation", Type.STRING),
          Column.of("summary", Type.map(Type.STRING, Type.STRING)));

  private final Iterator<TableRows.Version> versions;

  public HistoryRows(List<TableRows.Version> versions) {
    this.versions = versions.iterator();
  }

  @Override
  public List<Column> columns() {
    return COLUMNS;
  }

  @Override
  public boolean hasNext() {
    return versions.hasNext();
  }

  @Override
  public Row next() {
    TableRows.Version version = versions.next();
    return Row.of(version.version(), version.at(), version.operation(), version.summary());
  }

  @Override
  public void close() {}
}
