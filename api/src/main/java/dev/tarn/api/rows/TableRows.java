package dev.tarn.api.rows;

import dev.tarn.api.error.ConflictException;
import java.util.Iterator;

/** The rows of one table. */
public interface TableRows {
  /** Reads the latest version. */
  RowReader read();

  /** Reads an earlier version. */
  RowReader read(long version);

  /**
   * Appends rows in one commit, which is durable when this returns. If a value does not fit its
   * column, or {@code rows} throws, nothing is committed.
   *
   * @param rows values in the order of the columns of the table as it was loaded
   * @throws ConflictException if the table's columns are no longer those
   */
  Appended append(Iterator<Row> rows);

  /**
   * What an append did.
   *
   * @param version the version that it made, or the latest one if there were no rows to commit
   */
  record Appended(long rows, long version) {}
}
