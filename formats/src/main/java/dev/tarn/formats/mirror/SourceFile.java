package dev.tarn.formats.mirror;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.rows.Failures;
import dev.tarn.storage.Location;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a source table.
 *
 * @param partition the values of {@link Shape#partitions}
 */
public record SourceFile(
    Location location, long size, Row partition, @Nullable Deletions deletions) {
  /**
   * The rows of a file that no longer count.
   *
   * @param id differs if the positions do
   * @param positions reads them, in ascending order
   */
  public record Deletions(String id, Failures.Work<long[]> positions) {}

  /**
   * Refuses a file that a table only points to. The catalog would read it with its own rights,
   * which may exceed the writer's.
   */
  public static UnsupportedException outside(Object file) {
    return new UnsupportedException(
        "its file %s lies outside its folder; copy the table into a folder of its own"
            .formatted(file));
  }

  public static void requireWithin(Location table, Location file) {
    if (!table.contains(file)) {
      throw outside(file);
    }
  }
}
