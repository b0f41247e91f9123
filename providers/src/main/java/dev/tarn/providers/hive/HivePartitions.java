package dev.tarn.providers.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.HiveStatistics;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.core.hive.HiveColumn;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.core.hive.PartitionMapping;
import dev.tarn.core.hive.PartitionNames;
import dev.tarn.core.source.SourcePartitions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;

/** The partitions of a metastore's tables. */
record HivePartitions(Metastore metastore) implements SourcePartitions {
  private static final int BATCH = 500;

  @Override
  public List<String> names(Name table) {
    return metastore.load(ObjectKind.TABLE, table).partitionKeys().isEmpty()
        ? List.of()
        : metastore.ask(
            ObjectKind.TABLE,
            table,
            client ->
                client.get_partition_names(Metastore.database(table), table.last(), (short) -1));
  }

  @Override
  public List<PartitionInfo> find(Name name, List<String> names) {
    PartitionMapping mapping = new PartitionMapping(metastore.load(ObjectKind.TABLE, name));
    List<String> possible =
        names.stream()
            .filter(each -> PartitionNames.parse(mapping.keys(), each).isPresent())
            .toList();
    return inBatches(
        possible,
        batch ->
            metastore
                .ask(
                    ObjectKind.TABLE,
                    name,
                    client ->
                        client.get_partitions_by_names(
                            Metastore.database(name), name.last(), batch))
                .stream()
                .map(partition -> mapping.describe(Structs.read(partition)))
                .toList());
  }

  @Override
  public List<PartitionInfo> add(
      Name name, List<PartitionDefinition> definitions, boolean skipExisting) {
    HiveTable table = metastore.load(ObjectKind.TABLE, name);
    PartitionMapping mapping = new PartitionMapping(table);
    Map<String, Partition> partitions = new LinkedHashMap<>();
    for (PartitionDefinition definition : definitions) {
      List<String> values = PartitionMapping.values(name.display(), mapping.keys(), definition);
      if (partitions.put(
              PartitionNames.of(mapping.keys(), values),
              Structs.write(table, mapping.toHive(definition)))
          != null) {
        throw new InvalidArgumentException(
            "A partition of %s is given twice.".formatted(name.display()));
      }
    }
    if (skipExisting) {
      find(name, List.copyOf(partitions.keySet()))
          .forEach(found -> partitions.remove(found.name()));
    }
    List<String> names = List.copyOf(partitions.keySet());
    AddPartitionsRequest request =
        new AddPartitionsRequest(
            table.database(), table.name(), List.copyOf(partitions.values()), skipExisting);
    try {
      metastore.act(ObjectKind.TABLE, name, client -> client.add_partitions_req(request));
    } catch (AlreadyExistsException e) {
      throw new AlreadyExistsException(
          ObjectKind.PARTITION,
          null,
          "Table %s already has the partition %s."
              .formatted(
                  name.display(),
                  find(name, names).stream()
                      .map(PartitionInfo::name)
                      .collect(Collectors.joining(", "))));
    }
    return find(name, names).stream()
        .sorted(Comparator.comparingInt(added -> names.indexOf(added.name())))
        .toList();
  }

  @Override
  public void drop(Name table, List<String> names, boolean keepFiles) {
    DropPartitionsRequest request =
        new DropPartitionsRequest(
            Metastore.database(table), table.last(), RequestPartsSpec.names(names));
    request.setDeleteData(!keepFiles);
    request.setNeedResult(false);
    metastore.act(ObjectKind.TABLE, table, client -> client.drop_partitions_req(request));
  }

  @Override
  public List<HiveStatistics> statistics(Name name, List<String> partitions) {
    List<String> columns =
        metastore.load(ObjectKind.TABLE, name).storage().columns().stream()
            .map(HiveColumn::name)
            .toList();
    return columns.isEmpty()
        ? List.of()
        : inBatches(
            partitions,
            batch ->
                metastore.ask(
                    ObjectKind.TABLE,
                    name,
                    client -> StoredStatistics.read(client, name, columns, batch)));
  }

  private static <T> List<T> inBatches(List<String> names, Function<List<String>, List<T>> call) {
    List<T> all = new ArrayList<>();
    for (int start = 0; start < names.size(); start += BATCH) {
      all.addAll(call.apply(names.subList(start, Math.min(start + BATCH, names.size()))));
    }
    return all;
  }
}
