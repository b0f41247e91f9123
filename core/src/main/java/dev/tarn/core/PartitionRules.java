package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import java.util.List;

/** Hands an operation on partitions to their catalog's provider. */
record PartitionRules(Router router) implements Partitions {
  @Override
  public List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions) {
    return router.partitions(table).add(table, partitions);
  }

  @Override
  public PartitionInfo load(Name table, String partition) {
    return router.partitions(table).load(table, partition);
  }

  @Override
  public Page<PartitionInfo> list(Name table, PageRequest page) {
    return router.partitions(table).list(table, page);
  }

  @Override
  public Page<String> names(Name table, PageRequest page) {
    return router.partitions(table).names(table, page);
  }

  @Override
  public void drop(Name table, String partition) {
    router.partitions(table).drop(table, partition);
  }
}
