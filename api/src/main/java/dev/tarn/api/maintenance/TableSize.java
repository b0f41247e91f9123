package dev.tarn.api.maintenance;

/**
 * What a table's metadata says of its current version.
 *
 * @param exact false if {@code rows} is only an upper bound, as some may be deleted or replaced
 * @param files those of its data, and for Iceberg the bytes of its delete files too
 */
public record TableSize(long rows, boolean exact, FileTotals files) {
  public static final TableSize EMPTY = new TableSize(0, true, FileTotals.NONE);
}
