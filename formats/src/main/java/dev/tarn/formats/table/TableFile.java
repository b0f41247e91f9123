package dev.tarn.formats.table;

import dev.tarn.api.rows.Row;
import dev.tarn.storage.Location;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A file of a table's rows.
 *
 * @param partition equal for the files of one partition: the values that the format gives it
 * @param statistics of all its rows, the deleted ones too
 */
public record TableFile(
    Location location,
    long size,
    Row partition,
    FileStatistics statistics,
    @Nullable Deletes deletes) {
  /**
   * The rows of a file that no longer count.
   *
   * @param id differs if those rows do
   * @param positions those that are deleted by their position. Only a {@link Split.Decoded} has
   *     others
   */
  public record Deletes(String id, Positions positions) {}

  /** Reads the numbers of some rows in their file, in ascending order. */
  public interface Positions {
    long[] read() throws IOException;
  }
}
