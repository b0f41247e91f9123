package dev.tarn.formats.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.formats.iceberg.rows.PinnedMetadata;
import dev.tarn.formats.plain.FolderValues;
import dev.tarn.formats.plain.PlainFile;
import dev.tarn.formats.table.CatalogFormat;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.FolderTable;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.spark.SparkTypes;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Opens a metastore's tables, by the properties that its provider gives them. */
public final class HiveTables implements CatalogFormat {
  private static final String SPARK_PROVIDER = "spark.sql.sources.provider";
  private static final String SPARK_SCHEMA = "spark.sql.sources.schema";
  private static final Set<String> SPARK_FILES = Set.of("parquet", "orc", "csv", "json");
  private static final Set<String> FOLLOWED_OPTIONS =
      Set.of("header", "sep", "delimiter", "escape", "nullvalue", "encoding", "charset");
  private static final Set<String> HARMLESS_OPTIONS =
      Set.of("path", "serialization.format", "compression", "inferschema", "multiline");

  /** Every table of a metastore has a type, so most others need no call to tell. */
  @Override
  public boolean holds(Tarn tarn, TableInfo table) {
    return table.properties().containsKey("table-type")
        && tarn.catalogs().load(table.name().prefix(2)).provider().equals("hive");
  }

  @Override
  public void requireWritable(TableInfo table) {
    if (!table.format().equals("delta")) {
      throw new UnsupportedException(
          "Tarn only reads %s, which is in a hive catalog. Use an engine such as Spark, or for an Iceberg or Paimon table a lakehouse catalog on the metastore."
              .formatted(table.name().display()));
    }
  }

  @Override
  public FileTable open(
      TableAccess access, SourceReads catalog, Function<TableAccess, FileTable> byFormat) {
    return switch (access.table().format()) {
      case "delta", "paimon" -> byFormat.apply(access);
      case "iceberg" -> byFormat.apply(access.withCommits(new PinnedMetadata(access)));
      default -> new FolderTable(() -> current(access, catalog, byFormat));
    };
  }

  private static TableVersion current(
      TableAccess access, SourceReads catalog, Function<TableAccess, FileTable> byFormat)
      throws IOException {
    TableInfo table = access.table();
    Map<String, String> properties = table.properties();
    requireOnlyFiles(table);
    PlainFile.requireNoLog(access.storage(), access.location());
    List<Column> keys =
        table.columns().stream()
            .filter(column -> table.layout().partitionColumns().contains(column.name()))
            .toList();
    if (!isSparks(table)) {
      List<Column> stored =
          table.columns().stream().filter(column -> !keys.contains(column)).toList();
      SerDe.of(properties, Map.of(), stored);
      return new HiveVersion(
          access,
          catalog,
          stored,
          keys,
          (folder, own, values) ->
              SerDe.of(properties, own, stored).splits(access, folder, values));
    }
    List<Column> all = sparkColumns(properties).orElse(table.columns());
    if (!"catalog".equals(properties.get("spark.sql.partitionProvider"))
        && properties.containsKey(SPARK_SCHEMA + ".numPartCols")) {
      // Spark finds the partitions of such a table by their folders.
      if (table.format().equals("orc")) {
        throw new UnsupportedException(
            "the metastore does not list its partitions; run MSCK REPAIR TABLE on it in Spark");
      }
      return plain(access, access.location(), all, byFormat);
    }
    List<Column> stored =
        all.stream()
            .filter(
                column ->
                    keys.stream().noneMatch(key -> key.name().equalsIgnoreCase(column.name())))
            .toList();
    return new HiveVersion(
        access,
        catalog,
        stored,
        keys,
        (folder, own, values) ->
            switch (table.format()) {
              case "parquet" -> SerDe.PARQUET.splits(access, folder, values);
              case "orc" -> SerDe.orc(stored, false).splits(access, folder, values);
              default -> joined(plain(access, folder, stored, byFormat), values);
            });
  }

  private static boolean isSparks(TableInfo table) {
    return !table.properties().getOrDefault(SPARK_PROVIDER, "hive").equalsIgnoreCase("hive");
  }

  private static void requireOnlyFiles(TableInfo table) {
    Map<String, String> properties = table.properties();
    if ("true".equalsIgnoreCase(properties.get("transactional"))) {
      throw new UnsupportedException(
          "it is a transactional (ACID) table, whose files are not its rows; read it with Hive or Trino");
    }
    for (String property :
        List.of("storage_handler", "metadata_location", "table_type", SPARK_PROVIDER)) {
      String value = properties.getOrDefault(property, "hive");
      if (!value.equalsIgnoreCase("hive")
          && !(property.equals(SPARK_PROVIDER) && SPARK_FILES.contains(table.format()))) {
        throw new UnsupportedException(
            "its %s is %s, which Tarn cannot read; use an engine such as Spark"
                .formatted(property, value));
      }
    }
  }

  /** Spark gives the metastore a placeholder, and keeps the columns here, perhaps in parts. */
  private static Optional<List<Column>> sparkColumns(Map<String, String> properties) {
    StringBuilder schema = new StringBuilder(properties.getOrDefault(SPARK_SCHEMA, ""));
    for (int i = 0;
        !properties.containsKey(SPARK_SCHEMA)
            && properties.containsKey(SPARK_SCHEMA + ".part." + i);
        i++) {
      schema.append(properties.get(SPARK_SCHEMA + ".part." + i));
    }
    if (schema.isEmpty()) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>();
    Json.parse(schema.toString().getBytes(UTF_8), "its schema from Spark")
        .path("fields")
        .forEach(field -> columns.add(SparkTypes.readField(Fields.of(field, "fields"))));
    return Optional.of(columns);
  }

  /** A folder as a table of plain files, with Spark's options as its properties. */
  private static TableVersion plain(
      TableAccess access,
      Location folder,
      List<Column> columns,
      Function<TableAccess, FileTable> byFormat)
      throws IOException {
    TableInfo table = access.table();
    TableDefinition definition =
        TableDefinition.of(table.format(), columns)
            .withLocation(folder.toString())
            .withProperties(table.format().equals("parquet") ? Map.of() : textOptions(table));
    return byFormat
        .apply(
            access.withTable(
                new TableInfo(table.id(), table.name(), definition, false, table.audit())))
        .version(null);
  }

  /** Spark's options for CSV or JSON, and its defaults where Tarn would look at the file. */
  private static Map<String, String> textOptions(TableInfo table) {
    Map<String, String> options = new HashMap<>();
    if (table.format().equals("csv")) {
      options.putAll(Map.of("header", "false", "delimiter", ",", "escape", "\\"));
    }
    SerDe.parameters(table.properties())
        .forEach(
            (key, value) -> {
              String option = key.toLowerCase(Locale.ROOT);
              if (FOLLOWED_OPTIONS.contains(option)) {
                options.put(option.equals("sep") ? "delimiter" : option, value);
              } else if (!HARMLESS_OPTIONS.contains(option)) {
                throw new UnsupportedException(
                    "it has Spark's option %s, which Tarn cannot follow; read it with Spark"
                        .formatted(key));
              }
            });
    return options;
  }

  private static List<Split> joined(TableVersion text, FolderValues values) throws IOException {
    return text.splits(Filter.ALL).stream()
        .<Split>map(
            split ->
                new Split.Decoded(split.files(), values.around(((Split.Decoded) split).decoder())))
        .toList();
  }
}
