package dev.tarn.server.protocol.hive;

import dev.tarn.core.hive.HiveColumn;
import dev.tarn.core.hive.HivePartition;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.server.thrift.Id;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A partition, as it is sent. */
record Partition(
    List<String> values,
    @Nullable String dbName,
    @Nullable String tableName,
    int createTime,
    int lastAccessTime,
    @Nullable StorageDescriptor sd,
    Map<String, String> parameters,
    @Id(9) @Nullable String catName) {

  static Partition of(HiveTable table, HivePartition partition) {
    return new Partition(
        partition.values(),
        table.database(),
        table.name(),
        partition.createTime(),
        partition.lastAccessTime(),
        StorageDescriptor.of(partition.storage()),
        partition.parameters(),
        Metastore.DEFAULT_CATALOG);
  }

  Partition withColumns(List<HiveColumn> columns) {
    StorageDescriptor storage =
        StorageDescriptor.of(StorageDescriptor.read(sd).withColumns(columns));
    return new Partition(
        values, dbName, tableName, createTime, lastAccessTime, storage, parameters, catName);
  }

  HivePartition plain() {
    return new HivePartition(
        values, createTime, lastAccessTime, StorageDescriptor.read(sd), parameters);
  }
}
