package dev.tarn.providers.hive;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.spi.Condition;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.type.Column;
import dev.tarn.core.source.SourcePartitions;
import dev.tarn.formats.table.Conditions;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.values.PartitionText;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** The partitions of a metastore's tables. */
record HivePartitions(Metastore metastore) implements SourcePartitions {
  private static final String LOCATION = "location";
  private static final int BATCH = 500;

  @Override
  public List<String> names(Name table) {
    return keys(metastore.load(ObjectKind.TABLE, table)).isEmpty()
        ? List.of()
        : metastore.ask(
            ObjectKind.TABLE,
            table,
            client ->
                client.get_partition_names(Metastore.database(table), table.last(), (short) -1));
  }

  @Override
  public List<PartitionInfo> find(Name name, List<String> names) {
    return find(name, metastore.load(ObjectKind.TABLE, name), names);
  }

  /**
   * The metastore's own filters compare by the collation of its database, so names are tested here.
   */
  @Override
  public List<PartitionInfo> matching(Name name, Condition condition) {
    Table table = metastore.load(ObjectKind.TABLE, name);
    List<Column> keys = HiveTypes.columns(table.getPartitionKeys());
    Filter filter = Conditions.toFilter(condition, keys);
    List<String> names = names(name).stream().filter(each -> mayMatch(each, keys, filter)).toList();
    List<PartitionInfo> found = new ArrayList<>();
    for (int start = 0; start < names.size(); start += BATCH) {
      found.addAll(find(name, table, names.subList(start, Math.min(start + BATCH, names.size()))));
    }
    found.sort(Comparator.comparing(PartitionInfo::name));
    return found;
  }

  private static boolean mayMatch(String partition, List<Column> keys, Filter filter) {
    String[] parts = partition.split("/", -1);
    Map<Integer, @Nullable Object> values = new HashMap<>();
    try {
      for (int i = 0; i < keys.size(); i++) {
        String text = FileUtils.unescapePathName(parts[i].substring(parts[i].indexOf('=') + 1));
        values.put(
            i,
            text.equals(PartitionText.NULL) ? null : PartitionText.parse(keys.get(i).type(), text));
      }
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      // The values before it still count, and its reader says what is wrong with this one.
    }
    return filter.mayMatch(FileStatistics.ofConstants(keys, values));
  }

  private List<PartitionInfo> find(Name name, Table table, List<String> names) {
    Pattern shape =
        Pattern.compile(
            keys(table).stream()
                .map(key -> Pattern.quote(FileUtils.escapePathName(key)) + "=[^/]+")
                .collect(Collectors.joining("/")));
    List<String> possible = names.stream().filter(shape.asMatchPredicate()).toList();
    return possible.isEmpty()
        ? List.of()
        : metastore
            .ask(
                ObjectKind.TABLE,
                name,
                client ->
                    client.get_partitions_by_names(
                        table.getDbName(), table.getTableName(), possible))
            .stream()
            .map(partition -> describe(table, partition))
            .toList();
  }

  @Override
  public List<PartitionInfo> add(Name name, List<PartitionDefinition> definitions) {
    Table table = metastore.load(ObjectKind.TABLE, name);
    List<Partition> partitions =
        definitions.stream().map(each -> partition(name, table, each)).toList();
    List<String> names =
        partitions.stream()
            .map(each -> FileUtils.makePartName(keys(table), each.getValues()))
            .toList();
    if (Set.copyOf(names).size() < names.size()) {
      throw new InvalidArgumentException(
          "A partition of %s is given twice.".formatted(name.display()));
    }
    try {
      metastore.act(
          ObjectKind.TABLE,
          name,
          client ->
              client.add_partitions_req(
                  new AddPartitionsRequest(
                      table.getDbName(), table.getTableName(), partitions, false)));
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
  public void drop(Name table, String name) {
    metastore.act(
        ObjectKind.TABLE,
        table,
        client ->
            client.drop_partition_by_name(Metastore.database(table), table.last(), name, true));
  }

  private static Partition partition(Name name, Table table, PartitionDefinition definition) {
    Map<String, String> values = new HashMap<>();
    for (PartitionDefinition.Value value : definition.values()) {
      values.put(
          value.column().toLowerCase(Locale.ROOT),
          value.text() == null || value.text().isEmpty() ? PartitionText.NULL : value.text());
    }
    List<String> keys = keys(table);
    if (keys.isEmpty()
        || definition.values().size() != keys.size()
        || !values.keySet().containsAll(keys)) {
      throw new InvalidArgumentException(
          keys.isEmpty()
              ? "Table %s is not partitioned.".formatted(name.display())
              : "A partition of %s needs one value for each of %s."
                  .formatted(name.display(), String.join(", ", keys)));
    }
    Map<String, String> parameters = new HashMap<>(definition.properties());
    StorageDescriptor storage = table.getSd().deepCopy();
    storage.setLocation(Parameters.stored(parameters.remove(LOCATION)));
    return new Partition(
        keys.stream().map(values::get).toList(),
        table.getDbName(),
        table.getTableName(),
        0,
        0,
        storage,
        parameters);
  }

  private static PartitionInfo describe(Table table, Partition partition) {
    List<Column> columns = HiveTypes.columns(table.getPartitionKeys());
    List<PartitionDefinition.Value> values = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String text = partition.getValues().get(i);
      values.add(
          new PartitionDefinition.Value(
              columns.get(i).name(),
              columns.get(i).type(),
              text.equals(PartitionText.NULL) ? null : text));
    }
    Map<String, String> properties = Parameters.copy(partition.getParameters());
    properties.compute(
        LOCATION,
        (key, old) ->
            partition.isSetSd() ? Parameters.location(partition.getSd().getLocation()) : null);
    // A partition keeps the format that its table had when it was written.
    Map<String, String> format =
        TableReader.format(partition.isSetSd() ? partition.getSd() : table.getSd());
    properties.keySet().removeAll(format.keySet());
    if (!format.equals(TableReader.format(table.getSd()))) {
      properties.putAll(format);
    }
    return new PartitionInfo(
        FileUtils.makePartName(keys(table), partition.getValues()),
        new PartitionDefinition(values, properties));
  }

  private static List<String> keys(Table table) {
    return requireNonNullElse(table.getPartitionKeys(), List.<FieldSchema>of()).stream()
        .map(FieldSchema::getName)
        .toList();
  }
}
