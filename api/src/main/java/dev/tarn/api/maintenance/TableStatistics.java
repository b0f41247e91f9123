package dev.tarn.api.maintenance;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the last analysis of a table found. One by another engine may tell less than Tarn's.
 *
 * @param version the one that was analyzed
 * @param stale whether the table has changed since
 * @param columns those that were analyzed and that the table still has, under their present names
 */
public record TableStatistics(
    long version,
    Instant analyzedAt,
    boolean stale,
    @Nullable Long rows,
    List<ColumnStatistics> columns) {
  public TableStatistics {
    columns = List.copyOf(columns);
  }
}
