package dev.tarn.api.rows;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of one table. */
public interface TableRows {
  /** Reads the latest version. */
  default RowReader read() {
    return read(Selection.ALL);
  }

  /** Reads an earlier version, with the columns that it had. */
  default RowReader read(long version) {
    return read(Selection.ALL.withVersion(version));
  }

  /** Reads the version that a number, a tag or a time names, with the columns that it had. */
  default RowReader read(AsOf asOf) {
    return read(Selection.ALL.withAsOf(asOf));
  }

  /**
   * Reads some columns of some version.
   *
   * @throws InvalidArgumentException if the table has no such version, or the version no such
   *     column
   */
  RowReader read(Selection selection);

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
   * Like {@link #append}, but the same commit removes every row that the table has by then, so that
   * no rows empty it. Earlier versions stay readable, and {@code rows} may come from one of them.
   */
  Appended overwrite(Iterator<Row> rows);

  /**
   * Gives the table the rows that it had at an earlier version, as a new version. It keeps today's
   * columns and properties, and the versions in between stay readable.
   *
   * @throws InvalidArgumentException if the table has no such version, or files of that version are
   *     gone or do not fit today's columns
   * @throws ConflictException if another writer commits meanwhile
   */
  Restored restore(AsOf asOf);

  /**
   * What a restore did.
   *
   * @param from the version whose rows the table now has
   * @param version the version that it made, or {@code from} if that was current already
   */
  record Restored(long from, long version) {}

  /**
   * What an append or an overwrite did.
   *
   * @param version the version that it made, or the latest one if there was nothing to commit; -1
   *     if there is none
   */
  record Appended(long rows, long version) {}

  /**
   * One commit, in the words of its writer.
   *
   * @param version what {@link #read(long)} takes: a Delta version, or an Iceberg snapshot's id
   * @param user null if the writer did not say
   * @param operation such as {@code APPEND} or {@code MERGE}; empty if the writer did not say
   * @param rowsAdded null if that cannot be told. A changed row is both added and removed
   * @param current whether the table is at this version. After a rollback that is not the newest
   * @param summary whatever else the writer recorded, such as counts of files
   */
  record Version(
      long version,
      Instant at,
      @Nullable String user,
      String operation,
      @Nullable Long rowsAdded,
      @Nullable Long rowsRemoved,
      boolean current,
      Map<String, String> summary) {
    public Version {
      summary = PropertyMaps.copyOf(summary);
    }
  }
}
