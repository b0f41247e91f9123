package dev.tarn.core.hive;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.json.Comments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How the native tables that are not Hive's look to a metastore's clients: as each format's own
 * writers would have recorded them there.
 */
public final class LakeTables {
  static final String PAIMON_HANDLER = "org.apache.paimon.hive.PaimonStorageHandler";

  /** The properties of plain text files that Spark has an option of the same name for. */
  private static final Set<String> TEXT_OPTIONS =
      Set.of(
          "header", "delimiter", "sep", "escape", "nullvalue", "encoding", "charset", "multiline");

  private LakeTables() {}

  /** HiveCatalog and Trino take all else from the metadata file. */
  public static HiveTable iceberg(TableInfo table, String metadataLocation) {
    Map<String, String> parameters = new HashMap<>(table.properties());
    parameters.put(HiveProperties.TABLE_TYPE, "ICEBERG");
    parameters.put(HiveProperties.METADATA_LOCATION, metadataLocation);
    parameters.put(HiveProperties.HANDLER, "org.apache.iceberg.mr.hive.HiveIcebergStorageHandler");
    return table(
        table,
        false,
        handled(
            table,
            "org.apache.iceberg.mr.hive.HiveIceberg",
            "org.apache.iceberg.mr.hive.HiveIcebergSerDe"),
        List.of(),
        parameters);
  }

  static HiveTable of(TableInfo table) {
    return switch (table.format()) {
      case "delta" -> delta(table);
      case "paimon" -> paimon(table);
      case "parquet", "orc", "avro", "csv", "json", "text" -> plain(table);
      default ->
          throw new UnsupportedException(
              "%s has the format %s, which a metastore cannot describe."
                  .formatted(table.name().display(), table.format()));
    };
  }

  /** Spark and Trino take the columns from the log, and Spark refuses others that differ. */
  private static HiveTable delta(TableInfo table) {
    Map<String, String> parameters = SparkProperties.describe("delta", List.of(), List.of());
    parameters.put(SparkProperties.PARTITION_PROVIDER, "catalog");
    HiveStorage storage =
        files(table, FileFormat.SEQUENCEFILE, Map.of()).withColumns(List.of(SparkProperties.DUMMY));
    return table(table, table.managed(), storage, List.of(), parameters);
  }

  private static HiveTable paimon(TableInfo table) {
    Map<String, String> parameters = new HashMap<>(table.properties());
    parameters.put(HiveProperties.TABLE_TYPE, "PAIMON");
    parameters.put(HiveProperties.HANDLER, PAIMON_HANDLER);
    return table(
        table,
        table.managed(),
        handled(
            table, "org.apache.paimon.hive.mapred.Paimon", "org.apache.paimon.hive.PaimonSerDe"),
        List.of(),
        parameters);
  }

  /** Spark reads it by its own source, which finds the partitions, and others by the SerDe. */
  private static HiveTable plain(TableInfo table) {
    TableDefinition definition = table.definition();
    List<Column> keys = TableMapping.keys(definition);
    List<Column> stored = TableMapping.stored(definition);
    Map<String, String> parameters = new HashMap<>(table.properties());
    parameters.putAll(
        SparkProperties.describe(
            table.format(),
            Stream.concat(stored.stream(), keys.stream()).toList(),
            definition.layout().partitionColumns()));
    Map<String, String> options = new HashMap<>();
    if (table.format().equals("csv")) {
      options.putAll(Map.of("escape", "\"", "multiline", "true"));
      table
          .properties()
          .forEach(
              (key, value) -> {
                String option = HiveNames.fold(key).replaceFirst("^option\\.", "");
                if (TEXT_OPTIONS.contains(option)) {
                  options.put(option, value);
                }
              });
      // Tarn looks at each file for a header. Spark cannot, but can refuse a file that lacks one.
      if (options.putIfAbsent("header", "true") == null) {
        options.put("enforceSchema", "false");
      }
      options.put(
          "separatorChar", options.getOrDefault("sep", options.getOrDefault("delimiter", ",")));
      if (Boolean.parseBoolean(options.get("header"))) {
        parameters.put("skip.header.line.count", "1");
      }
    }
    HiveStorage storage = files(table, FileFormat.named(table.format()), options);
    return table(
        table,
        table.managed(),
        storage.withColumns(HiveTypes.nearest(stored)),
        HiveTypes.nearest(keys),
        parameters);
  }

  private static HiveStorage files(
      TableInfo table, FileFormat format, Map<String, String> options) {
    String location = HiveProperties.toHadoop(table.location());
    Map<String, String> parameters = new HashMap<>(options);
    parameters.put("serialization.format", "1");
    parameters.compute("path", (key, none) -> location);
    return HiveStorage.of(
        List.of(),
        location,
        format.input,
        format.output,
        new HiveStorage.SerDe(null, format.serde, parameters));
  }

  private static HiveStorage handled(TableInfo table, String formats, String serde) {
    return HiveStorage.of(
        HiveTypes.nearest(table.columns()),
        HiveProperties.toHadoop(table.location()),
        formats + "InputFormat",
        formats + "OutputFormat",
        new HiveStorage.SerDe(null, serde, Map.of()));
  }

  private static HiveTable table(
      TableInfo table,
      boolean managed,
      HiveStorage storage,
      List<HiveColumn> keys,
      Map<String, String> own) {
    Map<String, String> parameters = Comments.with(table.comment(), own);
    parameters.put(
        HiveProperties.CHANGED_AT, Long.toString(table.audit().updatedAt().getEpochSecond()));
    parameters.compute(HiveProperties.IS_EXTERNAL, (key, old) -> managed ? null : "TRUE");
    return new HiveTable(
        HiveNames.fold(table.name().parent().last()),
        HiveNames.fold(table.name().last()),
        managed ? HiveTable.MANAGED : HiveTable.EXTERNAL,
        HiveOrigin.of(table.audit()),
        storage,
        keys,
        parameters,
        null,
        null);
  }
}
