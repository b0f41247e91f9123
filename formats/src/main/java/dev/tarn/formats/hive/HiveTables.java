package dev.tarn.formats.hive;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.hive.SparkProperties;
import dev.tarn.core.hive.TableMapping;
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
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Opens Hive tables, native or a metastore's, by the properties that say how they are stored. */
public final class HiveTables implements CatalogFormat {
  private static final Set<String> SPARK_FILES = Set.of("parquet", "orc", "csv", "json");
  private static final Set<String> FOLLOWED_OPTIONS =
      Set.of("header", "sep", "delimiter", "escape", "nullvalue", "encoding", "charset");
  private static final Set<String> HARMLESS_OPTIONS =
      Set.of("path", "serialization.format", "compression", "inferschema", "multiline");

  /** Every table of a metastore has a type, so most others need no call to tell. */
  @Override
  public boolean holds(Tarn tarn, TableInfo table) {
    return table.properties().containsKey(HiveProperties.TYPE)
        && (HiveProperties.isHive(table.definition())
            || tarn.catalogs().load(table.name().prefix(2)).provider().equals("hive"));
  }

  @Override
  public void requireWritable(TableInfo table) {
    if (HiveProperties.isHive(table.definition())) {
      throw new UnsupportedException(
          "Tarn only reads %s, which is a Hive table. Use an engine such as Spark, or make it a Delta or Iceberg table of a native catalog with 'tarn table convert'."
              .formatted(table.name().display()));
    }
    if (!table.format().equals("delta")) {
      throw new UnsupportedException(
          "Tarn only reads %s, which is in a hive catalog. Use an engine such as Spark, or for an Iceberg or Paimon table a lakehouse catalog on the metastore."
              .formatted(table.name().display()));
    }
  }

  @Override
  public FileTable open(
      TableAccess access, Partitions catalog, Function<TableAccess, FileTable> byFormat) {
    return switch (access.table().format()) {
      case "delta", "paimon" -> byFormat.apply(access);
      case "iceberg" -> byFormat.apply(access.withCommits(new PinnedMetadata(access)));
      default -> new FolderTable(() -> current(access, catalog, byFormat));
    };
  }

  private static TableVersion current(
      TableAccess access, Partitions catalog, Function<TableAccess, FileTable> byFormat)
      throws IOException {
    TableInfo table = access.table();
    Map<String, String> properties = table.properties();
    requireOnlyFiles(table);
    PlainFile.requireNoLog(access.storage(), access.location());
    List<Column> keys = TableMapping.keys(table.definition());
    List<Column> stored = TableMapping.stored(table.definition());
    if (SparkProperties.source(properties).isEmpty()) {
      SerDe.of(properties, Map.of(), stored);
      return new HiveVersion(
          access,
          catalog,
          stored,
          keys,
          (folder, own, values) ->
              SerDe.of(properties, own, stored).splits(access, folder, values));
    }
    if (SparkProperties.findsPartitions(properties)) {
      // Spark finds the partitions of such a table by their folders.
      if (table.format().equals("orc")) {
        throw new UnsupportedException(
            "the metastore does not list its partitions; run MSCK REPAIR TABLE on it in Spark");
      }
      return plain(access, access.location(), table.columns(), byFormat);
    }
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

  private static void requireOnlyFiles(TableInfo table) {
    Map<String, String> properties = table.properties();
    if ("true".equalsIgnoreCase(properties.get("transactional"))) {
      throw new UnsupportedException(
          "it is a transactional (ACID) table, whose files are not its rows; read it with Hive or Trino");
    }
    for (String property :
        List.of("storage_handler", "metadata_location", "table_type", SparkProperties.PROVIDER)) {
      String value = properties.getOrDefault(property, "hive");
      if (!value.equalsIgnoreCase("hive")
          && !(property.equals(SparkProperties.PROVIDER) && SPARK_FILES.contains(table.format()))) {
        throw new UnsupportedException(
            "its %s is %s, which Tarn cannot read; use an engine such as Spark"
                .formatted(property, value));
      }
    }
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
    HiveProperties.under(HiveProperties.SERDE_PARAMETER, table.properties())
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
