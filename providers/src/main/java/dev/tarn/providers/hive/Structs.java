package dev.tarn.providers.hive;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.core.hive.HiveColumn;
import dev.tarn.core.hive.HiveDatabase;
import dev.tarn.core.hive.HiveOrigin;
import dev.tarn.core.hive.HivePartition;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.hive.HiveStorage;
import dev.tarn.core.hive.HiveTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Order;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.SkewedInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Hive's Thrift classes as the records that the mapping works on, and back. */
final class Structs {
  private Structs() {}

  static HiveDatabase read(Database database) {
    return new HiveDatabase(
        database.getName(),
        database.getDescription(),
        database.getLocationUri(),
        HiveProperties.copy(database.getParameters()));
  }

  static HiveTable read(Table table) {
    return new HiveTable(
        table.getDbName(),
        table.getTableName(),
        requireNonNullElse(table.getTableType(), HiveTable.MANAGED),
        new HiveOrigin(
            table.getOwner(),
            null,
            table.getCreateTime(),
            table.getLastAccessTime(),
            table.getRetention()),
        read(table.getSd()),
        columns(table.getPartitionKeys()),
        HiveProperties.copy(table.getParameters()),
        table.getViewOriginalText(),
        table.getViewExpandedText());
  }

  static HivePartition read(Partition partition) {
    return new HivePartition(
        partition.getValues(),
        partition.getCreateTime(),
        partition.getLastAccessTime(),
        read(partition.getSd()),
        HiveProperties.copy(partition.getParameters()));
  }

  static Table write(HiveTable table) {
    HiveOrigin origin = table.origin();
    return new Table(
        table.name(),
        table.database(),
        requireNonNullElse(origin.owner(), System.getProperty("user.name")),
        origin.createTime(),
        origin.lastAccessTime(),
        origin.retention(),
        write(table.storage()),
        fields(table.partitionKeys()),
        new HashMap<>(table.parameters()),
        table.originalText(),
        table.expandedText(),
        table.type());
  }

  static Partition write(HiveTable table, HivePartition partition) {
    return new Partition(
        partition.values(),
        table.database(),
        table.name(),
        partition.createTime(),
        partition.lastAccessTime(),
        write(partition.storage()),
        partition.parameters());
  }

  private static HiveStorage read(@Nullable StorageDescriptor storage) {
    if (storage == null) {
      return HiveStorage.NONE;
    }
    SerDeInfo serde = requireNonNullElse(storage.getSerdeInfo(), new SerDeInfo());
    SkewedInfo skew = requireNonNullElse(storage.getSkewedInfo(), new SkewedInfo());
    List<HiveStorage.SkewFolder> folders = new ArrayList<>();
    if (skew.isSetSkewedColValueLocationMaps()) {
      skew.getSkewedColValueLocationMaps()
          .forEach((values, folder) -> folders.add(new HiveStorage.SkewFolder(values, folder)));
    }
    return new HiveStorage(
        columns(storage.getCols()),
        storage.getLocation(),
        storage.getInputFormat(),
        storage.getOutputFormat(),
        new HiveStorage.SerDe(
            serde.getName(),
            serde.getSerializationLib(),
            HiveProperties.copy(serde.getParameters())),
        storage.getNumBuckets(),
        all(storage.getBucketCols()),
        all(storage.getSortCols()).stream()
            .map(order -> new HiveStorage.Order(order.getCol(), order.getOrder() == 1))
            .toList(),
        new HiveStorage.Skew(
            all(skew.getSkewedColNames()), all(skew.getSkewedColValues()), folders),
        storage.isCompressed(),
        storage.isStoredAsSubDirectories(),
        HiveProperties.copy(storage.getParameters()));
  }

  private static StorageDescriptor write(HiveStorage storage) {
    HiveStorage.SerDe serde = storage.serde();
    StorageDescriptor written =
        new StorageDescriptor(
            fields(storage.columns()),
            storage.location(),
            storage.inputFormat(),
            storage.outputFormat(),
            storage.compressed(),
            storage.buckets(),
            new SerDeInfo(serde.name(), serde.library(), serde.parameters()),
            storage.bucketColumns(),
            storage.sortColumns().stream()
                .map(order -> new Order(order.column(), order.ascending() ? 1 : 0))
                .toList(),
            storage.parameters());
    HiveStorage.Skew skew = storage.skew();
    if (!skew.equals(HiveStorage.Skew.NONE)) {
      Map<List<String>, String> folders = new HashMap<>();
      skew.folders().forEach(folder -> folders.put(folder.values(), folder.location()));
      written.setSkewedInfo(new SkewedInfo(skew.columns(), skew.values(), folders));
    }
    written.setStoredAsSubDirectories(storage.storedAsSubDirectories());
    return written;
  }

  private static List<HiveColumn> columns(@Nullable List<FieldSchema> fields) {
    return all(fields).stream()
        .map(
            field ->
                new HiveColumn(
                    field.getName(),
                    requireNonNullElse(field.getType(), "void"),
                    field.getComment()))
        .toList();
  }

  private static List<FieldSchema> fields(List<HiveColumn> columns) {
    return columns.stream()
        .map(column -> new FieldSchema(column.name(), column.type(), column.comment()))
        .toList();
  }

  private static <T> List<T> all(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
