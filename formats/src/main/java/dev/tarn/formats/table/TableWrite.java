package dev.tarn.formats.table;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.type.Column;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** One commit in the making. It takes files, or rows, or either. */
public interface TableWrite extends AutoCloseable {
  /** What rows have to fit. */
  List<Column> columns();

  /** Empty if only the format can write this table's files. */
  Optional<FileSink> files();

  /** The format's own writer, where it has to arrange rows itself or is the better at it. */
  default Optional<RowSink> rows() {
    return Optional.empty();
  }

  /** The name of a feature that gives each row an id, which a row that is written again loses. */
  default Optional<String> rowIds() {
    return Optional.empty();
  }

  /** Present for {@link Changes#IN_PLACE_OF_ROWS}. */
  default Optional<ChangeSink> changes() {
    return Optional.empty();
  }

  /** Present for {@link Changes#BESIDE_ROWS}. */
  default Optional<ChangeFeed> feed() {
    return Optional.empty();
  }

  /**
   * Makes the change durable and visible. A race that it can pass, it passes.
   *
   * @return what {@link TableRows.Appended#version} is
   * @throws ConflictException if another writer has changed the columns, or what the {@link
   *     Removal} rests on
   * @throws OutcomeUnknownException if it may have been committed
   */
  long commit(CommitLabel label) throws IOException;

  /** Whether a version may name the files that were added, which must then be kept. */
  boolean mayHaveLanded();

  /** Whether {@link #commit} has made a version that the catalog did not see. */
  default boolean bypassedCatalog() {
    return false;
  }

  @Override
  default void close() {}

  /** Refuses to commit a file that a forced vacuum has taken for an orphan. */
  static void requireFile(Storage storage, Location file) throws IOException {
    if (!storage.isFile(file)) {
      throw new ConflictException(
          "its new file %s was deleted before the commit, perhaps by a vacuum; try again"
              .formatted(file.display()));
    }
  }
}
