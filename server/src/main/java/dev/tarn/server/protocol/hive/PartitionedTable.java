package dev.tarn.server.protocol.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionFilter;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.core.hive.PartitionMapping;
import dev.tarn.core.hive.PartitionNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A table whose partitions a call is about. */
final class PartitionedTable {
  private final Partitions partitions;
  private final Name name;
  private final HiveTable table;
  private final PartitionMapping mapping;

  PartitionedTable(Metastore metastore, String database, String tableName) {
    ObjectInfo member = metastore.member(database, tableName);
    this.partitions = metastore.tarn().partitions();
    this.name = member.name();
    this.table = Metastore.outline(member);
    this.mapping = new PartitionMapping(table);
  }

  Name name() {
    return name;
  }

  Partitions partitions() {
    return partitions;
  }

  /** A limit below 0 is none. */
  List<Partition> list(PartitionFilter filter, int max) {
    return first(max, page -> partitions.list(name, filter, page)).map(this::send).toList();
  }

  List<String> names(PartitionFilter filter, int max) {
    return first(max, page -> partitions.names(name, filter, page)).toList();
  }

  /** The partitions that have these first values. An empty value is any. */
  PartitionFilter starting(List<String> values) {
    List<String> keys = mapping.keys();
    if (values.size() > keys.size()) {
      throw mismatch(values);
    }
    Map<String, String> given = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      if (!values.get(i).isEmpty()) {
        given.put(keys.get(i), values.get(i));
      }
    }
    return PartitionFilter.of(given);
  }

  String nameOf(List<String> values) {
    if (values.isEmpty() || values.size() != mapping.keys().size()) {
      throw mismatch(values);
    }
    return PartitionNames.of(mapping.keys(), values);
  }

  List<String> valuesOf(String partition) {
    return PartitionNames.parse(mapping.keys(), partition)
        .orElseThrow(
            () ->
                new NotFoundException(
                    ObjectKind.PARTITION, name.child(partition.isEmpty() ? "=" : partition)));
  }

  /** Those of the named partitions that exist. */
  List<Partition> find(List<String> names) {
    return mapping.keys().isEmpty() ? List.of() : send(partitions.find(name, names));
  }

  Partition send(PartitionInfo partition) {
    return Partition.of(table, mapping.toHive(partition.definition()));
  }

  List<Partition> send(List<PartitionInfo> some) {
    return some.stream().map(this::send).toList();
  }

  PartitionDefinition receive(Partition partition) {
    String database = partition.dbName();
    String tableName = partition.tableName();
    if ((database != null && !database.equalsIgnoreCase(table.database()))
        || (tableName != null && !tableName.equalsIgnoreCase(table.name()))) {
      throw new InvalidArgumentException(
          "A partition of %s.%s was sent for %s. Send each table's partitions in a call of their own."
              .formatted(database, tableName, name.display()));
    }
    return mapping.toNative(partition.plain());
  }

  List<PartitionDefinition> receive(List<Partition> some) {
    return some.stream().map(this::receive).toList();
  }

  private <T> Stream<T> first(int max, Function<PageRequest, Page<T>> list) {
    if (max == 0 || mapping.keys().isEmpty()) {
      return Stream.empty();
    }
    return max < 0
        ? Page.all(list).stream()
        : Page.stream(list, new PageRequest(null, max)).limit(max);
  }

  private InvalidArgumentException mismatch(List<String> values) {
    return new InvalidArgumentException(
        "Table %s is partitioned by %s, which the values %s do not fit."
            .formatted(name.display(), mapping.keys(), values));
  }
}
