package dev.tarn.api.rows;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.plugin.Plugins;
import dev.tarn.api.type.Column;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/**
 * Local Parquet files that belong to no table.
 *
 * <p>A source is a file, or a folder with files at any depth, which are read in the order of their
 * paths. Names that start with a dot or an underscore are passed over, and a folder named {@code
 * column=value} gives that value to the rows below it. Times come with every digit that is stored,
 * even beyond their column's precision, so that whatever takes them can refuse to round.
 */
public interface ParquetFiles {
  /** Needs {@code tarn-formats} on the class path. */
  static ParquetFiles load() {
    return Plugins.load(ParquetFiles.class, "tarn-formats");
  }

  /**
   * Reads a source with the columns that its files declare, followed by those of its folders. Where
   * files differ, it has all their columns, each in the widest of its types. A folder's column is
   * INT, LONG or DATE if every value is spelled as one, and otherwise STRING.
   *
   * @throws InvalidArgumentException if there are no files, or no type holds a column of them all
   */
  RowReader read(Path source);

  /**
   * Reads these columns of a source. They are found by name, ignoring case if no field has it
   * exactly. One that a file lacks is null, and one that it stores in a narrower type is widened.
   * Any other difference of type fails the read when that file's turn comes.
   */
  RowReader read(Path source, List<Column> columns);

  /**
   * Writes a file in place of any of that name, and returns the number of rows. If a value does not
   * fit its column, or {@code rows} throws, nothing has changed.
   */
  long write(Path file, List<Column> columns, Iterator<Row> rows);
}
