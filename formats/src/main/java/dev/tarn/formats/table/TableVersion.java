package dev.tarn.formats.table;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** The columns and the files that a table had at one moment. Later commits do not change it. */
public interface TableVersion {
  /** The {@link #number} of plain files, and of a table that nothing has been committed to. */
  long NONE = -1;

  /** What the table's history calls this version, or {@link #NONE}. */
  default long number() {
    return NONE;
  }

  List<Column> columns();

  /**
   * The data files that may hold a row which passes a filter, and those that their rows are merged
   * with, each with its statistics.
   *
   * @throws InvalidArgumentException if the filter names a column that this version lacks
   */
  List<TableFile> files(Filter filter) throws IOException;

  /**
   * How to read those files, oldest first. The statistics may be left out, since they take memory.
   * Rows that do not pass the filter are among those read.
   */
  List<Split> splits(Filter filter) throws IOException;

  /**
   * How many data files it has in all. After {@link #splits} this costs little, unless folders must
   * be listed. It is empty for a database's table, and where some files cannot be counted.
   */
  default OptionalLong fileCount() throws IOException {
    return OptionalLong.of(
        splits(Filter.ALL).stream().mapToLong(split -> split.files().size()).sum());
  }

  /** A table that has these columns, and these files whatever the filter. */
  static TableVersion of(List<Column> columns, List<Split> splits) {
    return new TableVersion() {
      @Override
      public List<Column> columns() {
        return columns;
      }

      @Override
      public List<TableFile> files(Filter filter) {
        return splits.stream().flatMap(split -> split.files().stream()).toList();
      }

      @Override
      public List<Split> splits(Filter filter) {
        return splits;
      }
    };
  }
}
