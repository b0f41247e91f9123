package dev.tarn.api.table;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import java.util.List;

/**
 * Operations on the partitions of a Hive table, which its catalog keeps a list of. Partitions are
 * listed in the order of their names. Each change is made whole or not at all.
 */
public interface Partitions {
  /**
   * Adds partitions. One that has no property {@code location} gets its name as its folder, below
   * the table's.
   */
  List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions);

  /** Adds those of the partitions that the table lacks, and returns them. */
  List<PartitionInfo> addMissing(Name table, List<PartitionDefinition> partitions);

  /**
   * Adds a partition for each folder such as {@code day=2030-01-02} below the table's that has none
   * yet, and returns their names.
   */
  List<String> discover(Name table);

  PartitionInfo load(Name table, String partition);

  /** Those of the named partitions that exist. */
  List<PartitionInfo> find(Name table, List<String> partitions);

  default Page<PartitionInfo> list(Name table, PageRequest page) {
    return list(table, PartitionFilter.ALL, page);
  }

  Page<PartitionInfo> list(Name table, PartitionFilter filter, PageRequest page);

  /** Like {@link #list}, but only each partition's name, which costs far less. */
  default Page<String> names(Name table, PageRequest page) {
    return names(table, PartitionFilter.ALL, page);
  }

  Page<String> names(Name table, PartitionFilter filter, PageRequest page);

  /**
   * Replaces the properties of the partitions that have these values. One that is given no {@code
   * location} keeps its own. No file is moved.
   */
  List<PartitionInfo> alter(Name table, List<PartitionDefinition> partitions);

  /**
   * Gives a partition other values, and replaces its properties. In a managed table, a folder that
   * had the old name gets the new one.
   */
  PartitionInfo rename(Name table, String partition, PartitionDefinition renamed);

  /** Drops a partition. Its files go too if the table is managed. */
  default void drop(Name table, String partition) {
    drop(table, List.of(partition), false);
  }

  /**
   * Drops partitions, which must all exist. Those of a managed table lose their files for good,
   * unless {@code keepFiles} or they lie outside the table's folder.
   */
  void drop(Name table, List<String> partitions, boolean keepFiles);

  /** What engines have recorded about the columns of the table itself, or of some partitions. */
  List<HiveStatistics> statistics(Name table, List<String> partitions);

  /** Records statistics, each in place of any of the same partition and column. */
  void setStatistics(Name table, List<HiveStatistics> statistics);

  /**
   * Forgets statistics of a partition, or of {@link HiveStatistics#TABLE}.
   *
   * @param columns none for all
   */
  void dropStatistics(Name table, String partition, List<String> columns);
}
