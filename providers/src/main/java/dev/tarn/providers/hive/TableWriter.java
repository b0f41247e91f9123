package dev.tarn.providers.hive;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Expression;
import dev.tarn.core.format.Alteration;
import dev.tarn.json.Comments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Order;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** A neutral definition as a metastore's table. */
final class TableWriter {
  private static final String IS_EXTERNAL = "EXTERNAL";
  private static final List<String> FIXED =
      List.of(
          TableReader.TYPE,
          TableReader.INPUT_FORMAT,
          TableReader.OUTPUT_FORMAT,
          TableReader.SERDE,
          TableReader.SERDE_NAME,
          IS_EXTERNAL);

  private TableWriter() {}

  static Table create(Name name, TableDefinition definition) {
    FileFormat format = FileFormat.named(definition.format());
    Map<String, String> properties = new HashMap<>(definition.properties());
    // Files that the caller placed are not the metastore's to delete, unless the caller says so.
    boolean placed =
        definition.location() != null || "true".equalsIgnoreCase(properties.get(IS_EXTERNAL));
    String type =
        properties
            .getOrDefault(TableReader.TYPE, placed ? TableReader.EXTERNAL : TableReader.MANAGED)
            .toUpperCase(Locale.ROOT);
    if (!type.equals(TableReader.MANAGED) && !type.equals(TableReader.EXTERNAL)) {
      throw new InvalidArgumentException(
          "The property '%s' must be %s or %s."
              .formatted(TableReader.TYPE, TableReader.MANAGED, TableReader.EXTERNAL));
    }
    Table table = blank(name, type);
    StorageDescriptor storage = table.getSd();
    storage.setLocation(Parameters.stored(definition.location()));
    storage.setInputFormat(properties.getOrDefault(TableReader.INPUT_FORMAT, format.input));
    storage.setOutputFormat(properties.getOrDefault(TableReader.OUTPUT_FORMAT, format.output));
    storage
        .getSerdeInfo()
        .setSerializationLib(properties.getOrDefault(TableReader.SERDE, format.serde));
    storage.getSerdeInfo().setName(properties.getOrDefault(TableReader.SERDE_NAME, name.last()));
    if (type.equals(TableReader.EXTERNAL)) {
      table.putToParameters(IS_EXTERNAL, "TRUE");
    }
    writeColumns(table, definition);
    writeProperties(table, definition);
    return table;
  }

  /** A table or a view with all that the metastore insists on, and nothing else. */
  static Table blank(Name name, String type) {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setSerdeInfo(new SerDeInfo(null, null, new HashMap<>()));
    storage.setNumBuckets(-1);
    Table table = new Table();
    table.setDbName(Metastore.database(name));
    table.setTableName(name.last());
    table.setTableType(type);
    table.setOwner(System.getProperty("user.name"));
    table.setSd(storage);
    table.setPartitionKeys(new ArrayList<>());
    table.setParameters(new HashMap<>());
    return table;
  }

  /** Changes {@code table}, which {@code before} describes, and leaves alone what that omits. */
  static void alter(Name name, Table table, TableDefinition before, Alteration alteration) {
    TableDefinition after = alteration.result();
    for (String fixed : FIXED) {
      String value = after.properties().get(fixed);
      if (value != null && !value.equals(before.properties().get(fixed))) {
        throw new InvalidArgumentException(
            "The property '%s' of %s cannot be changed: its files are written by it."
                .formatted(fixed, name.display()));
      }
    }
    for (TableChange change : alteration.changes()) {
      if (!(change instanceof ColumnChange column)) {
        throw new UnsupportedException("Hive tables have no indexes or enforced keys.");
      }
      if (before.layout().partitionColumns().contains(column.path().get(0))) {
        throw new InvalidArgumentException(
            "The column '%s' cannot be changed: %s is partitioned by it."
                .formatted(column.path().get(0), name.display()));
      }
    }
    if (!alteration.changes().isEmpty()) {
      List<FieldSchema> partitions = table.getPartitionKeys();
      writeColumns(table, after);
      table.setPartitionKeys(partitions);
    }
    writeProperties(table, after);
  }

  private static void writeColumns(Table table, TableDefinition definition) {
    Layout layout = definition.layout();
    if (!layout.indexes().isEmpty()) {
      throw new InvalidArgumentException("Hive tables have no indexes or enforced keys.");
    }
    List<FieldSchema> fields = HiveTypes.fields(definition.columns());
    List<String> partitions =
        layout.partitioning().stream().map(term -> column(term, "partitioned")).toList();
    StorageDescriptor storage = table.getSd();
    storage.setCols(
        fields.stream().filter(field -> !partitions.contains(field.getName())).toList());
    if (storage.getCols().isEmpty()) {
      throw new InvalidArgumentException(
          "A Hive table needs a column that it is not partitioned by.");
    }
    table.setPartitionKeys(
        partitions.stream()
            .flatMap(name -> fields.stream().filter(field -> field.getName().equals(name)))
            .toList());
    Layout.Distribution distribution = layout.distribution();
    if (distribution.strategy() != Layout.Distribution.Strategy.NONE) {
      if (distribution.strategy() != Layout.Distribution.Strategy.HASH
          || distribution.number() < 1
          || distribution.terms().isEmpty()) {
        throw new InvalidArgumentException(
            "Hive distributes rows only by the hash of some columns, into a given number of buckets.");
      }
      storage.setNumBuckets(distribution.number());
      storage.setBucketCols(
          distribution.terms().stream().map(term -> column(term, "bucketed")).toList());
    }
    storage.setSortCols(layout.sortOrders().stream().map(TableWriter::order).toList());
  }

  private static Order order(Layout.SortOrder order) {
    if (order.nullsFirst() != order.ascending()) {
      throw new InvalidArgumentException(
          "Hive cannot sort by '%s' so: its nulls come first when ascending, and last when descending."
              .formatted(order.term()));
    }
    return new Order(column(order.term(), "sorted"), order.ascending() ? 1 : 0);
  }

  private static void writeProperties(Table table, TableDefinition definition) {
    Map<String, String> parameters = new HashMap<>();
    Map<String, String> serde = new HashMap<>();
    Comments.with(definition.comment(), definition.properties())
        .forEach(
            (key, value) -> {
              if (key.startsWith(TableReader.SERDE_PARAMETER)) {
                serde.put(key.substring(TableReader.SERDE_PARAMETER.length()), value);
              } else if (!FIXED.contains(key)) {
                parameters.put(key, value);
              }
            });
    parameters.compute(IS_EXTERNAL, (key, absent) -> Parameters.of(table).get(key));
    table.setParameters(parameters);
    if (table.isSetSd() && table.getSd().isSetSerdeInfo()) {
      table.getSd().getSerdeInfo().setParameters(serde);
    }
  }

  private static String column(Expression term, String how) {
    if (!(term instanceof Expression.Field field) || field.path().size() != 1) {
      throw new InvalidArgumentException(
          "A Hive table is %s by top-level columns as they are, not by '%s'.".formatted(how, term));
    }
    return field.path().get(0).toLowerCase(Locale.ROOT);
  }
}
