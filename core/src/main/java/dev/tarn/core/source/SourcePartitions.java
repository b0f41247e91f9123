package dev.tarn.core.source;

import dev.tarn.api.Name;
import dev.tarn.api.table.HiveStatistics;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import java.util.List;

/** The partitions of a source's tables. Each table named was there a moment ago. */
public interface SourcePartitions {
  /** In any order. */
  List<String> names(Name table);

  /** Those of the named partitions that exist, in any order. */
  List<PartitionInfo> find(Name table, List<String> names);

  /** Adds all of the partitions or none, and returns those added in the same order. */
  List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions, boolean skipExisting);

  void drop(Name table, List<String> names, boolean keepFiles);

  List<HiveStatistics> statistics(Name table, List<String> partitions);
}
