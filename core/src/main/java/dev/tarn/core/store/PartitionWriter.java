package dev.tarn.core.store;

import dev.tarn.api.table.HiveStatistics;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A transaction's changes to partitions. All of a table's go when its own row is deleted. */
public interface PartitionWriter extends PartitionReader {
  /** Adds a partition, in place of any of its name. */
  void put(StoredPartition partition);

  /** Deletes a partition with its statistics. */
  void delete(UUID table, String name);

  /** Adds statistics, in place of any of their partition and column. */
  void put(UUID table, HiveStatistics statistics);

  /** Deletes a column's statistics of one partition, or of all if that is null. */
  void deleteStatistics(UUID table, @Nullable String partition, String column);

  /** Deletes a table's partitions and statistics. */
  void deleteAll(UUID table);
}
