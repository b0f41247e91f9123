package dev.tarn.api.rows;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.ConflictException;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The rows of one table. */
public interface TableRows {
  /** Reads the latest version. */
  RowReader read();

  /** Reads an earlier version. */
  RowReader read(long version);

  /** The versions that the table still has a record of, newest first. */
  List<Version> history();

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

  /**
   * One commit, in the words of its writer.
   *
   * @param version what {@link #read(long)} takes: a Delta version, or an Iceberg snapshot's id
   * @param operation such as {@code WRITE} or {@code append}; empty if the writer did not say
   * @param summary whatever else the writer recorded, such as counts of rows and files
   */
  record Version(long version, Instant at, String operation, Map<String, String> summary) {
    public Version {
      summary = PropertyMaps.copyOf(summary);
    }
  }
}
