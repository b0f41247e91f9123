package dev.tarn.core.hive;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The partitions of one table, as a metastore's and as Tarn's. A partition's properties tell its
 * format, or its columns and buckets, only where they are not its table's.
 */
public final class PartitionMapping {
  private static final String SHAPE = "hive-columns";

  private final HiveTable table;
  private final List<Column> keys;
  private final Map<String, String> format;
  private final HiveStorage inherited;

  /** The columns that a partition was written with, and how its rows are spread and sorted. */
  private record Shape(
      List<HiveColumn> columns,
      int buckets,
      List<String> bucketColumns,
      List<HiveStorage.Order> sortColumns) {
    static Shape of(HiveStorage storage) {
      return new Shape(
          storage.columns(),
          storage.buckets() < 1 ? -1 : storage.buckets(),
          storage.bucketColumns(),
          storage.sortColumns());
    }

    HiveStorage on(HiveStorage storage) {
      return storage.withColumns(columns).withBuckets(buckets, bucketColumns, sortColumns);
    }
  }

  public PartitionMapping(HiveTable table) {
    this.table = table;
    this.keys = HiveTypes.columns(table.partitionKeys());
    this.format = formatOf(table.storage());
    this.inherited = Shape.of(table.storage()).on(HiveProperties.storage(format));
  }

  /** The names of the partition columns. */
  public List<String> keys() {
    return keys.stream().map(Column::name).toList();
  }

  public PartitionInfo describe(HivePartition partition) {
    if (partition.values().size() != keys.size()) {
      throw mismatch(table.database() + "." + table.name(), keys());
    }
    Map<String, String> properties = new HashMap<>(partition.parameters());
    properties.keySet().removeIf(key -> HiveProperties.describesStorage(key) || key.equals(SHAPE));
    HiveStorage storage = partition.storage();
    properties.compute(
        HiveProperties.LOCATION, (key, old) -> HiveProperties.fromHadoop(storage.location()));
    // A descriptor that names no SerDe, or no columns, leaves them to the table.
    if (storage.serde().library() != null && !formatOf(storage).equals(format)) {
      properties.putAll(formatOf(storage));
    }
    if (!storage.columns().isEmpty() && !Shape.of(storage).equals(Shape.of(inherited))) {
      properties.put(SHAPE, HiveProperties.encode(Shape.of(storage)));
    }
    return new PartitionInfo(
        PartitionNames.of(keys(), partition.values()),
        definition(
            keys,
            partition.values(),
            new HiveOrigin(null, null, partition.createTime(), partition.lastAccessTime(), 0)
                .addedTo(properties)));
  }

  public PartitionDefinition toNative(HivePartition partition) {
    return describe(partition).definition();
  }

  public HivePartition toHive(PartitionDefinition partition) {
    Map<String, String> properties = partition.properties();
    Map<String, String> own = new HashMap<>();
    Map<String, String> parameters = new HashMap<>();
    properties.forEach(
        (key, value) -> (HiveProperties.describesStorage(key) ? own : parameters).put(key, value));
    parameters.keySet().removeAll(HiveOrigin.KEYS);
    parameters.remove(SHAPE);
    String location = parameters.remove(HiveProperties.LOCATION);
    if (!own.isEmpty() && !own.containsKey(HiveProperties.SERDE)) {
      format.forEach(own::putIfAbsent);
    }
    HiveStorage storage =
        own.isEmpty() && !properties.containsKey(SHAPE)
            ? inherited
            : HiveProperties.decode(properties, SHAPE, Shape.class)
                .orElse(Shape.of(inherited))
                .on(own.isEmpty() ? inherited : HiveProperties.storage(own));
    HiveOrigin times = HiveOrigin.in(properties, HiveOrigin.NONE);
    return new HivePartition(
        values(table.database() + "." + table.name(), keys(), partition),
        times.createTime(),
        times.lastAccessTime(),
        storage.withLocation(HiveProperties.toHadoop(location)),
        parameters);
  }

  /** Whether a partition that says nothing of its own is stored alike under both. */
  public boolean storesLike(PartitionMapping other) {
    return inherited.equals(other.inherited);
  }

  /** A partition's values in the order of its table's keys, with null as Hive spells it. */
  public static List<String> values(
      String table, List<String> keys, PartitionDefinition partition) {
    Map<String, String> given = new HashMap<>();
    for (PartitionDefinition.Value value : partition.values()) {
      given.put(
          HiveNames.fold(value.column()),
          value.text() == null || value.text().isEmpty() ? PartitionNames.NULL : value.text());
    }
    List<String> values =
        keys.stream().map(HiveNames::fold).map(given::get).filter(Objects::nonNull).toList();
    if (keys.isEmpty()
        || partition.values().size() != keys.size()
        || values.size() != keys.size()) {
      throw mismatch(table, keys);
    }
    return values;
  }

  /** The way back from {@link #values}. */
  public static PartitionDefinition definition(
      List<Column> keys, List<String> values, Map<String, String> properties) {
    List<PartitionDefinition.Value> typed = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      String text = values.get(i);
      typed.add(
          new PartitionDefinition.Value(
              keys.get(i).name(),
              keys.get(i).type(),
              text.equals(PartitionNames.NULL) ? null : text));
    }
    return new PartitionDefinition(typed, properties);
  }

  /** The path of a table of Spark's is no part of its format. */
  private Map<String, String> formatOf(HiveStorage storage) {
    Map<String, String> described = HiveProperties.describe(storage);
    if (SparkProperties.source(table.parameters()).isPresent()) {
      described.remove(HiveProperties.PATH);
    }
    return described;
  }

  private static InvalidArgumentException mismatch(String table, List<String> keys) {
    return new InvalidArgumentException(
        keys.isEmpty()
            ? "Table %s is not partitioned.".formatted(table)
            : "A partition of %s needs one value for each of %s."
                .formatted(table, String.join(", ", keys)));
  }
}
