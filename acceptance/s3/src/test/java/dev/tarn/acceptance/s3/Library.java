package dev.tarn.acceptance.s3;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.table.TableFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A format's own library at work on one table, as in another engine. */
interface Library {
  /** Opens the latest version. {@code scratch} is an empty folder. */
  Reader open(Path scratch) throws IOException;

  /** Commits the deletion of one row, and leaves its file as it is. */
  void deleteRow(TableFile file, int position, Path scratch) throws IOException;

  /** Reads with no code of Tarn's. */
  interface Reader {
    List<Row> rows() throws IOException;

    /** Looks for a value, or for null, and skips all that the library thinks it may. */
    Found find(String column, Object value) throws IOException;
  }

  /**
   * What a search gave.
   *
   * @param files how many were left to open
   * @param ids the first column of the rows that were read, among which may be others
   */
  record Found(int files, List<Object> ids) {}
}
