package dev.tarn.providers.hive;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.json.Comments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Order;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** A metastore's table in neutral terms. How it is stored shows as properties. */
final class TableReader {
  static final String TYPE = "table-type";
  static final String INPUT_FORMAT = "input-format";
  static final String OUTPUT_FORMAT = "output-format";
  static final String SERDE = "serde-lib";
  static final String SERDE_NAME = "serde-name";
  static final String SERDE_PARAMETER = "serde.parameter.";
  static final String MANAGED = "MANAGED_TABLE";
  static final String EXTERNAL = "EXTERNAL_TABLE";

  private TableReader() {}

  static TableDefinition describe(Table table) {
    StorageDescriptor storage = requireNonNullElse(table.getSd(), new StorageDescriptor());
    SerDeInfo serde = requireNonNullElse(storage.getSerdeInfo(), new SerDeInfo());
    Map<String, String> serdeParameters = Parameters.copy(serde.getParameters());
    Map<String, String> properties = Comments.without(Parameters.of(table));
    properties.remove(Parameters.CHANGED_AT);
    properties.put(TYPE, table.getTableType());
    properties.put(OUTPUT_FORMAT, storage.getOutputFormat());
    properties.put(SERDE_NAME, serde.getName());
    properties.remove(INPUT_FORMAT);
    properties.remove(SERDE);
    properties.putAll(format(storage));
    List<Column> partitions = HiveTypes.columns(table.getPartitionKeys());
    Optional<String> foreign = foreignFormat(table);
    // Spark gives the metastore a placeholder, and keeps the real location here.
    String path = foreign.isPresent() ? serdeParameters.get("path") : null;
    return new TableDefinition(
        foreign.orElseGet(() -> FileFormat.of(storage)),
        Parameters.location(path != null ? path : storage.getLocation()),
        Stream.concat(HiveTypes.columns(storage.getCols()).stream(), partitions.stream()).toList(),
        layout(storage, partitions),
        Comments.in(Parameters.of(table)),
        Parameters.copy(properties));
  }

  /** The properties that say how files are read. */
  static Map<String, String> format(StorageDescriptor storage) {
    SerDeInfo serde = requireNonNullElse(storage.getSerdeInfo(), new SerDeInfo());
    Map<String, String> properties = new HashMap<>();
    properties.put(INPUT_FORMAT, storage.getInputFormat());
    properties.put(SERDE, serde.getSerializationLib());
    Parameters.copy(serde.getParameters())
        .forEach((key, value) -> properties.put(SERDE_PARAMETER + key, value));
    return Parameters.copy(properties);
  }

  /** The format of a table whose true columns are kept elsewhere than in the metastore's. */
  static Optional<String> foreignFormat(Table table) {
    Map<String, String> parameters = Parameters.of(table);
    return Stream.of(Parameters.TABLE_TYPE, "spark.sql.sources.provider")
        .map(parameters::get)
        .filter(format -> format != null && !format.equalsIgnoreCase("hive"))
        .findFirst();
  }

  private static Layout layout(StorageDescriptor storage, List<Column> partitions) {
    List<String> buckets = requireNonNullElse(storage.getBucketCols(), List.of());
    return new Layout(
        partitions.stream().map(column -> Expression.field(column.name())).toList(),
        requireNonNullElse(storage.getSortCols(), List.<Order>of()).stream()
            .map(
                order ->
                    new Layout.SortOrder(
                        Expression.field(order.getCol()),
                        order.getOrder() == 1,
                        order.getOrder() == 1))
            .toList(),
        buckets.isEmpty() || storage.getNumBuckets() < 1
            ? Layout.Distribution.NONE
            : new Layout.Distribution(
                Layout.Distribution.Strategy.HASH,
                storage.getNumBuckets(),
                buckets.stream().map(Expression::field).toList()),
        List.of());
  }
}
