package dev.tarn.core.hive;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Expression;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.format.StoredValues;
import dev.tarn.json.Comments;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Makes a metastore's table of a definition, and refuses what Hive cannot hold. */
public final class TableBuilding {
  private static final List<String> FIXED =
      List.of(
          HiveProperties.TYPE,
          HiveProperties.INPUT_FORMAT,
          HiveProperties.OUTPUT_FORMAT,
          HiveProperties.SERDE,
          HiveProperties.SERDE_NAME,
          HiveProperties.IS_EXTERNAL);

  private TableBuilding() {}

  /** A new table, with its format's classes where the definition names none. */
  public static HiveTable create(Name name, TableDefinition definition) {
    FileFormat format = FileFormat.named(definition.format());
    Map<String, String> properties = new HashMap<>(definition.properties());
    boolean saysExternal = "true".equalsIgnoreCase(properties.get(HiveProperties.IS_EXTERNAL));
    // Files that the caller placed are not the metastore's to delete, unless the caller says so.
    String type =
        properties
            .getOrDefault(
                HiveProperties.TYPE,
                definition.location() != null || saysExternal
                    ? HiveTable.EXTERNAL
                    : HiveTable.MANAGED)
            .toUpperCase(Locale.ROOT);
    if (!type.equals(HiveTable.MANAGED) && !type.equals(HiveTable.EXTERNAL)) {
      throw new InvalidArgumentException(
          "The property '%s' must be %s or %s."
              .formatted(HiveProperties.TYPE, HiveTable.MANAGED, HiveTable.EXTERNAL));
    }
    properties.put(HiveProperties.TYPE, saysExternal ? HiveTable.EXTERNAL : type);
    if (type.equals(HiveTable.EXTERNAL)) {
      properties.putIfAbsent(HiveProperties.IS_EXTERNAL, "TRUE");
    }
    // A SerDe such as Avro's may have the columns elsewhere, and a handler has no files.
    if (!properties.containsKey(HiveProperties.SERDE)
        && TableMapping.stored(definition).isEmpty()) {
      throw new InvalidArgumentException(
          "A Hive table needs a column that it is not partitioned by.");
    }
    if (!properties.containsKey(HiveProperties.HANDLER)
        && !"".equals(properties.get(HiveProperties.SERDE))) {
      properties.putIfAbsent(HiveProperties.INPUT_FORMAT, format.input);
      properties.putIfAbsent(HiveProperties.OUTPUT_FORMAT, format.output);
      properties.putIfAbsent(HiveProperties.SERDE, format.serde);
    }
    return build(name, definition.withProperties(properties));
  }

  /** Refuses the changes that no Hive table takes, whatever is in its files. */
  public static void check(String table, TableDefinition before, Alteration alteration) {
    if (!alteration.changes().isEmpty()
        && TableMapping.foreignFormat(before.properties()).isPresent()) {
      throw new UnsupportedException(
          "Spark keeps the columns of %s by itself. Change them in Spark.".formatted(table));
    }
    for (String fixed : FIXED) {
      String value = alteration.result().properties().get(fixed);
      if (value != null && !value.equals(before.properties().get(fixed))) {
        throw new InvalidArgumentException(
            "The property '%s' of %s cannot be changed: its files are written by it."
                .formatted(fixed, table));
      }
    }
    for (TableChange change : alteration.changes()) {
      if (!(change instanceof ColumnChange column)) {
        throw new UnsupportedException("Hive tables have no indexes or enforced keys.");
      }
      if (before.layout().partitionColumns().contains(column.path().get(0))) {
        throw new InvalidArgumentException(
            "The column '%s' cannot be changed: %s is partitioned by it."
                .formatted(column.path().get(0), table));
      }
    }
  }

  /** Refuses a change of columns that would make files read differently, if there may be any. */
  public static void requireSameValues(
      String table, TableDefinition before, Alteration alteration, BooleanSupplier mayHoldRows) {
    Optional<String> harm =
        new StoredValues(FileFormat.matching(before), alteration.changes())
            .harm(TableMapping.stored(before), TableMapping.stored(alteration.result()));
    if (harm.isPresent() && mayHoldRows.getAsBoolean()) {
      throw new InvalidArgumentException(
          "This could change the values in the files of %s: %s. Add a column at the end, or copy the rows to a new table."
              .formatted(table, harm.get()));
    }
  }

  /** What an alteration makes of a table. The fixed properties stay, even if it removes them. */
  public static HiveTable alter(Name name, TableDefinition before, Alteration alteration) {
    Map<String, String> properties = new HashMap<>(alteration.result().properties());
    FIXED.forEach(fixed -> properties.compute(fixed, (key, given) -> before.properties().get(key)));
    return build(name, alteration.result().withProperties(properties));
  }

  static HiveTable build(Name name, TableDefinition definition) {
    Map<String, String> properties = Comments.with(definition.comment(), definition.properties());
    properties.remove(HiveProperties.SERDE, "");
    HiveStorage storage =
        HiveProperties.storage(properties)
            .withLocation(HiveProperties.toHadoop(definition.location()));
    boolean sparks = !SparkProperties.columns(properties).isEmpty();
    List<HiveColumn> fields =
        sparks ? HiveTypes.nearest(definition.columns()) : HiveTypes.fields(definition.columns());
    List<String> keys =
        definition.layout().partitioning().stream()
            .map(term -> column(term, "partitioned"))
            .toList();
    // Spark tells Hive the columns only of the files that the SerDe can read.
    boolean hidden =
        sparks && !SparkProperties.source(properties).equals(Optional.of(FileFormat.of(storage)));
    Map<String, String> parameters = new HashMap<>(properties);
    parameters
        .keySet()
        .removeIf(key -> HiveProperties.describesStorage(key) || HiveOrigin.KEYS.contains(key));
    String type = parameters.remove(HiveProperties.TYPE);
    return new HiveTable(
        HiveNames.fold(name.parent().last()),
        HiveNames.fold(name.last()),
        requireNonNullElse(type, HiveTable.EXTERNAL),
        HiveOrigin.in(properties, HiveOrigin.NONE),
        bucketed(storage, definition.layout())
            .withColumns(
                hidden
                    ? List.of(SparkProperties.DUMMY)
                    : fields.stream().filter(field -> !keys.contains(field.name())).toList()),
        keys.stream()
            .flatMap(key -> fields.stream().filter(field -> field.name().equals(key)))
            .toList(),
        parameters,
        null,
        null);
  }

  private static HiveStorage bucketed(HiveStorage storage, Layout layout) {
    if (!layout.indexes().isEmpty()) {
      throw new InvalidArgumentException("Hive tables have no indexes or enforced keys.");
    }
    List<HiveStorage.Order> order = layout.sortOrders().stream().map(TableBuilding::order).toList();
    Layout.Distribution distribution = layout.distribution();
    if (distribution.strategy() == Layout.Distribution.Strategy.NONE) {
      return storage.withBuckets(-1, List.of(), order);
    }
    if (distribution.strategy() != Layout.Distribution.Strategy.HASH
        || distribution.number() < 1
        || distribution.terms().isEmpty()) {
      throw new InvalidArgumentException(
          "Hive distributes rows only by the hash of some columns, into a given number of buckets.");
    }
    return storage.withBuckets(
        distribution.number(),
        distribution.terms().stream().map(term -> column(term, "bucketed")).toList(),
        order);
  }

  private static HiveStorage.Order order(Layout.SortOrder order) {
    if (order.nullsFirst() != order.ascending()) {
      throw new InvalidArgumentException(
          "Hive cannot sort by '%s' so: its nulls come first when ascending, and last when descending."
              .formatted(order.term()));
    }
    return new HiveStorage.Order(column(order.term(), "sorted"), order.ascending());
  }

  private static String column(Expression term, String how) {
    if (!(term instanceof Expression.Field field) || field.path().size() != 1) {
      throw new InvalidArgumentException(
          "A Hive table is %s by top-level columns as they are, not by '%s'.".formatted(how, term));
    }
    return HiveNames.fold(field.path().get(0));
  }
}
