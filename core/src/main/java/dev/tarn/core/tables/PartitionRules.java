package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.core.access.Guard;
import dev.tarn.core.access.LocationGuard;
import dev.tarn.core.provider.Providers;
import java.util.List;

/**
 * Hands an operation on partitions to their catalog's provider. Their names are values of the
 * table's rows, so they take the right to its files.
 */
public record PartitionRules(
    Guard guard, LocationGuard locationGuard, Providers providers, TableRules tables)
    implements Partitions {
  @Override
  public List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions) {
    Partitions provided = changing(table);
    partitions.forEach(
        partition ->
            locationGuard.requireIn(table, partition.properties(), () -> tables.folders(table)));
    return provided.add(table, partitions);
  }

  @Override
  public PartitionInfo load(Name table, String partition) {
    return reading(table).load(table, partition);
  }

  @Override
  public Page<PartitionInfo> list(Name table, PageRequest page) {
    return reading(table).list(table, page);
  }

  @Override
  public Page<String> names(Name table, PageRequest page) {
    return reading(table).names(table, page);
  }

  @Override
  public void drop(Name table, String partition) {
    changing(table).drop(table, partition);
  }

  private Partitions reading(Name table) {
    guard.requireFiles(ObjectKind.TABLE, table, AccessMode.READ);
    return providers.of(table).partitions();
  }

  private Partitions changing(Name table) {
    guard.requireFiles(ObjectKind.TABLE, table, AccessMode.READ_WRITE);
    return providers.of(table).partitions();
  }
}
