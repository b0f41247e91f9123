package dev.tarn.api.table;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import java.util.List;

/** Operations on the partitions of a table whose source keeps a list of them, as Hive does. */
public interface Partitions {
  /** Adds all of the partitions, or none. */
  List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions);

  PartitionInfo load(Name table, String partition);

  Page<PartitionInfo> list(Name table, PageRequest page);

  /** Like {@link #list}, but only each partition's name, which costs far less. */
  Page<String> names(Name table, PageRequest page);

  /** Drops a partition. Its files go too if the table is managed. */
  void drop(Name table, String partition);
}
