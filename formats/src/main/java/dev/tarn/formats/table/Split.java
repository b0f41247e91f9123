package dev.tarn.formats.table;

import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.values.RowSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Files whose rows are read together. */
public sealed interface Split {
  List<TableFile> files();

  /**
   * A file that any reader of Parquet can turn into rows.
   *
   * @param stored the version's columns, under the names and ids that files know them by
   * @param constants the columns that have one value in all its rows, by their position
   * @param rowIds present if the last two columns are those that it completes
   */
  record Parquet(
      TableFile file,
      List<Column> stored,
      FieldMatch match,
      Map<Integer, @Nullable Object> constants,
      @Nullable RowIds rowIds)
      implements Split {
    public Parquet(
        TableFile file,
        List<Column> stored,
        FieldMatch match,
        Map<Integer, @Nullable Object> constants) {
      this(file, stored, match, constants, null);
    }

    @Override
    public List<TableFile> files() {
      return List.of(file);
    }
  }

  /** Files that only their format can turn into rows, such as those whose keys must be merged. */
  record Decoded(List<TableFile> files, Decoder decoder) implements Split {}

  /** A format's own way to read some files. */
  interface Decoder {
    /** Gives the rows that count, with the version's columns at these positions. */
    RowSource open(List<Integer> positions) throws IOException;

    /** What {@link #open} would ask of a database, in its SQL. Null if it reads files. */
    default @Nullable String describe(List<Integer> positions) {
      return null;
    }
  }
}
