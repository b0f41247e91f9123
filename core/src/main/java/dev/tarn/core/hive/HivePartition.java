package dev.tarn.core.hive;

import java.util.List;
import java.util.Map;

/**
 * A metastore's {@code Partition}.
 *
 * @param createTime in seconds since the epoch, like the next; 0 if it is not known
 */
public record HivePartition(
    List<String> values,
    int createTime,
    int lastAccessTime,
    HiveStorage storage,
    Map<String, String> parameters) {
  public HivePartition {
    values = List.copyOf(values);
    parameters = HiveProperties.copy(parameters);
  }

  public HivePartition withStorage(HiveStorage storage) {
    return new HivePartition(values, createTime, lastAccessTime, storage, parameters);
  }
}
