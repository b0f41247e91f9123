package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.formats.rows.Failures;
import dev.tarn.formats.rows.TablePaths;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/** The rows of a table that is only Parquet files: whatever its location holds now. */
public final class ParquetRows implements TableRows {
  /** The format's name in a table's definition. */
  public static final String FORMAT = "parquet";

  private final TableInfo table;
  private final Location source;

  private final Storage storage;

  private ParquetRows(TableInfo table, Location source, Storage storage) {
    this.storage = storage;
    this.table = table;
    this.source = source;
  }

  /**
   * Gives access to a table's rows. No file is read yet.
   *
   * @throws UnsupportedException if the table is not local
   */
  public static TableRows open(TableInfo table, Storage storage) {
    return new ParquetRows(table, TablePaths.of(table, storage), storage);
  }

  @Override
  public RowReader read(Selection selection) {
    String attempt = "read table " + table.name().display();
    return Failures.explain(attempt, () -> read(attempt, selection));
  }

  private RowReader read(String attempt, Selection selection) throws IOException {
    if (selection.version() != null) {
      throw new InvalidArgumentException("plain Parquet files have no versions");
    }
    // A managed table's folder is made by its first writer.
    List<PlainFile> files =
        table.managed() && !storage.exists(source) ? List.of() : PlainFile.list(storage, source);

    List<Column> columns = table.columns().isEmpty() ? InferredColumns.of(files) : table.columns();
    return ParquetScan.read(attempt, files, selection.columnsAmong(columns));
  }

  @Override
  public List<Version> history() {
    return List.of();
  }

  @Override
  public Appended append(Iterator<Row> rows) {
    throw readOnly();
  }

  @Override
  public Appended overwrite(Iterator<Row> rows) {
    throw readOnly();
  }

  private UnsupportedException readOnly() {
    return new UnsupportedException(
        "Cannot write to table %s: plain Parquet files have no commits, so a write could not be whole. Use a Delta or Iceberg table."
            .formatted(table.name().display()));
  }
}
