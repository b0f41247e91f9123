package dev.tarn.core.store;

import dev.tarn.api.table.HiveStatistics;
import java.util.List;
import java.util.UUID;

/** Queries on the partitions and the statistics of native Hive tables. An index serves each. */
public interface PartitionReader {
  /** In order, starting after {@code after}. */
  List<String> names(UUID table, String after, int limit);

  /** Those whose {@link StoredPartition#lead} lies between two, both included; in no order. */
  List<String> namesBetween(UUID table, String from, String to);

  /** Those whose {@link StoredPartition#folder} is this one, or above it or below it. */
  List<String> namesOverlapping(UUID table, String folder);

  /** Those that lie outside their table's folder. */
  List<String> namesOutside(UUID table);

  /** Those of the named partitions that exist, in the order of {@code names}. */
  List<StoredPartition> find(UUID table, List<String> names);

  List<HiveStatistics> statistics(UUID table, List<String> partitions);
}
