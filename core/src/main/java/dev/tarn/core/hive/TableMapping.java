package dev.tarn.core.hive;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.json.Comments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A metastore's table as one of Tarn's, and back. How it is stored shows as properties. */
public final class TableMapping {
  private TableMapping() {}

  /** Any table, as a federated catalog shows it. */
  public static TableDefinition describe(HiveTable table) {
    HiveStorage storage = table.storage();
    Map<String, String> properties = Comments.without(table.parameters());
    properties.remove(HiveProperties.CHANGED_AT);
    properties.keySet().removeIf(HiveProperties::describesStorage);
    properties.put(HiveProperties.TYPE, table.type());
    properties.putAll(HiveProperties.describe(storage));
    Optional<String> foreign = foreignFormat(table.parameters());
    // Spark gives the metastore a placeholder, and keeps the real location here.
    String path = foreign.isPresent() ? properties.get(HiveProperties.PATH) : null;
    List<Column> columns = columns(table);
    return new TableDefinition(
        foreign.orElseGet(() -> FileFormat.of(storage)),
        HiveProperties.fromHadoop(path != null ? path : storage.location()),
        columns,
        layout(table, columns),
        Comments.in(table.parameters()),
        properties);
  }

  /**
   * What creates a metastore's table in a native catalog. A Delta, Iceberg or Paimon table is only
   * its location, since its files describe it. An Iceberg table has {@code metadata_location} too,
   * which is for the caller to take out and register.
   *
   * @throws UnsupportedException if a native catalog cannot hold it
   */
  public static TableDefinition toNative(HiveTable table) {
    return switch (table.kind()) {
      case FILES -> {
        TableDefinition described = describe(table);
        Map<String, String> properties = table.origin().addedTo(described.properties());
        properties.compute(HiveProperties.CHANGED_AT, (key, none) -> table.parameters().get(key));
        properties.putIfAbsent(HiveProperties.SERDE, "");
        yield new TableDefinition(
            FileFormat.isKnown(described.format()) ? described.format() : FileFormat.OTHER,
            described.location(),
            described.columns(),
            described.layout(),
            described.comment(),
            properties);
      }
      case DELTA, PAIMON -> {
        TableDefinition described = describe(table);
        yield TableDefinition.of(table.kind().name(), List.of())
            .withLocation(described.location())
            .withProperties(
                HiveProperties.isManaged(described.properties())
                    ? Map.of(HiveProperties.TYPE, HiveTable.MANAGED)
                    : Map.of());
      }
      case ICEBERG -> {
        String metadata = table.parameters().get(HiveProperties.METADATA_LOCATION);
        if (metadata == null) {
          throw refusal(
              table,
              "an Iceberg table that names no metadata_location",
              "Create it through Iceberg's own catalog");
        }
        yield TableDefinition.of("iceberg", List.of())
            .withLocation(HiveProperties.fromHadoop(table.storage().location()))
            .withProperties(Map.of(HiveProperties.METADATA_LOCATION, metadata));
      }
      case TRANSACTIONAL ->
          throw refusal(
              table,
              "a transactional (ACID) table, and Tarn keeps none of Hive's transactions",
              "Use an Iceberg table, or one without the property 'transactional'");
      case DERIVED ->
          throw refusal(
              table,
              "a materialized view or an index, which Tarn does not keep",
              "Use a table or a view");
      case VIEW, ICEBERG_VIEW -> throw refusal(table, "a view", "Create it as one");
    };
  }

  /**
   * A table of a native or a hive catalog, as a metastore's clients need it to open it. For a
   * native Iceberg table use {@link LakeTables#iceberg}, which takes its metadata file.
   */
  public static HiveTable toHive(TableInfo table) {
    if (!HiveProperties.isHive(table.definition())) {
      return LakeTables.of(table);
    }
    HiveTable built = TableBuilding.build(table.name(), table.definition());
    Map<String, String> parameters = new HashMap<>(built.parameters());
    parameters.putIfAbsent(
        HiveProperties.CHANGED_AT, Long.toString(table.audit().updatedAt().getEpochSecond()));
    return built
        .withParameters(parameters)
        .withOrigin(HiveOrigin.in(table.properties(), HiveOrigin.of(table.audit())));
  }

  /** The format of a table whose true columns are kept elsewhere than in the metastore's. */
  public static Optional<String> foreignFormat(Map<String, String> parameters) {
    return Optional.ofNullable(parameters.get(HiveProperties.TABLE_TYPE))
        .filter(format -> !format.equalsIgnoreCase("hive"))
        .or(() -> SparkProperties.source(parameters));
  }

  /** The partition columns, in the order of the partitions' values. */
  public static List<Column> keys(TableDefinition table) {
    return table.layout().partitionColumns().stream()
        .flatMap(key -> table.columns().stream().filter(column -> column.name().equals(key)))
        .toList();
  }

  /** The columns that the files hold. */
  public static List<Column> stored(TableDefinition table) {
    List<String> keys = table.layout().partitionColumns();
    return table.columns().stream().filter(column -> !keys.contains(column.name())).toList();
  }

  private static List<Column> columns(HiveTable table) {
    List<HiveColumn> fields =
        Stream.concat(table.storage().columns().stream(), table.partitionKeys().stream()).toList();
    List<Column> sparks = SparkProperties.columns(table.parameters());
    if (sparks.isEmpty()) {
      return HiveTypes.columns(fields);
    }
    Map<String, String> types = new HashMap<>();
    fields.stream()
        .filter(field -> !field.equals(SparkProperties.DUMMY))
        .forEach(field -> types.put(HiveNames.fold(field.name()), field.type()));
    return sparks.stream()
        .map(
            column ->
                Optional.ofNullable(types.get(HiveNames.fold(column.name())))
                    .map(type -> HiveTypes.spelled(column, type))
                    .orElse(column))
        .toList();
  }

  private static Layout layout(HiveTable table, List<Column> columns) {
    Function<String, Expression> field =
        name ->
            Expression.field(
                columns.stream()
                    .map(Column::name)
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElse(name));
    HiveStorage storage = table.storage();
    return new Layout(
        table.partitionKeys().stream().map(HiveColumn::name).map(field).toList(),
        storage.sortColumns().stream()
            .map(
                order ->
                    new Layout.SortOrder(
                        field.apply(order.column()), order.ascending(), order.ascending()))
            .toList(),
        storage.bucketColumns().isEmpty() || storage.buckets() < 1
            ? Layout.Distribution.NONE
            : new Layout.Distribution(
                Layout.Distribution.Strategy.HASH,
                storage.buckets(),
                storage.bucketColumns().stream().map(field).toList()),
        List.of());
  }

  private static UnsupportedException refusal(HiveTable table, String what, String advice) {
    return new UnsupportedException(
        "%s.%s is %s. %s.".formatted(table.database(), table.name(), what, advice));
  }
}
