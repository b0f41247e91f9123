package dev.tarn.core.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.spark.SparkTypes;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Spark keeps in a table's parameters, and trusts above the metastore's own fields. */
public final class SparkProperties {
  public static final String PROVIDER = "spark.sql.sources.provider";
  public static final String PARTITION_PROVIDER = "spark.sql.partitionProvider";
  static final String SCHEMA = "spark.sql.sources.schema";

  /** What stands for the columns of a table that Hive could not read. */
  static final HiveColumn DUMMY = new HiveColumn("col", "array<string>", "from deserializer");

  private static final Pattern DATA =
      Pattern.compile("spark\\.sql\\.statistics\\.colStats\\..*\\.(min|max|histogram.*)");

  private SparkProperties() {}

  /** The source, such as {@code csv}, by which Spark reads a table in place of its SerDe. */
  public static Optional<String> source(Map<String, String> properties) {
    return Optional.ofNullable(properties.get(PROVIDER))
        .map(HiveNames::fold)
        .filter(provider -> !provider.equals("hive"));
  }

  /** Whether Spark finds a table's partitions by their folders, and keeps no list of them. */
  public static boolean findsPartitions(Map<String, String> properties) {
    return source(properties).isPresent()
        && properties.containsKey(SCHEMA + ".numPartCols")
        && !"catalog".equals(properties.get(PARTITION_PROVIDER));
  }

  /** A table at a location, which a source's table also has as its path. */
  public static TableDefinition located(TableDefinition table, Location location) {
    Map<String, String> properties = new HashMap<>(table.properties());
    if (source(properties).isPresent() && properties.containsKey(HiveProperties.SERDE)) {
      properties.put(
          HiveProperties.PATH, requireNonNull(HiveProperties.toHadoop(location.toString())));
    }
    return table.withLocation(location.toString()).withProperties(properties);
  }

  /** Whether a property holds values of the table's rows. */
  public static boolean isData(String key) {
    return DATA.matcher(key).matches();
  }

  /** The columns of a source's table, whose JSON may be in parts. None if they are not told. */
  static List<Column> columns(Map<String, String> properties) {
    String schema =
        properties.containsKey(SCHEMA)
            ? properties.get(SCHEMA)
            : String.join("", numbered(properties, SCHEMA + ".part."));
    if (source(properties).isEmpty() || schema.isEmpty()) {
      return List.of();
    }
    List<Column> columns = new ArrayList<>();
    Json.parse(schema.getBytes(UTF_8), "The property '" + SCHEMA + "'")
        .path("fields")
        .forEach(field -> columns.add(SparkTypes.readField(Fields.of(field, "fields"))));
    return columns;
  }

  /** The parameters of a source's table. */
  static Map<String, String> describe(
      String source, List<Column> columns, List<String> partitions) {
    Map<String, String> properties = new HashMap<>();
    properties.put(PROVIDER, source);
    properties.put(
        SCHEMA,
        columns.stream()
            .map(SparkTypes::fieldText)
            .collect(Collectors.joining(",", "{\"type\":\"struct\",\"fields\":[", "]}")));
    for (int i = 0; i < partitions.size(); i++) {
      properties.put(SCHEMA + ".numPartCols", Integer.toString(partitions.size()));
      properties.put(SCHEMA + ".partCol." + i, partitions.get(i));
    }
    return properties;
  }

  /** The values whose keys are a prefix and a count from 0. */
  static List<String> numbered(Map<String, String> properties, String prefix) {
    return Stream.iterate(0, i -> i + 1)
        .map(i -> properties.get(prefix + i))
        .takeWhile(Objects::nonNull)
        .toList();
  }
}
