package dev.tarn.formats.hive;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.formats.plain.FolderValues;
import dev.tarn.formats.plain.PlainFile;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** How the files of a table or a partition become rows. */
interface SerDe {
  SerDe PARQUET = (access, file, values) -> values.parquet(file);

  Split split(TableAccess access, PlainFile file, FolderValues values);

  /** Every file below a folder counts, but for hidden and empty ones. */
  default List<Split> splits(TableAccess access, Location folder, FolderValues values)
      throws IOException {
    return PlainFile.list(access.storage(), folder, any -> true).stream()
        .map(file -> split(access, file, values))
        .toList();
  }

  /**
   * The one that a partition names, or else its table.
   *
   * @throws UnsupportedException naming one that Tarn cannot read
   */
  static SerDe of(Map<String, String> table, Map<String, String> partition, List<Column> columns) {
    Map<String, String> format = partition.containsKey("serde-lib") ? partition : table;
    String serde = format.getOrDefault("serde-lib", "none");
    String input = format.getOrDefault("input-format", "none");
    // In Hive a table's properties count as its SerDe's too, and come first.
    Map<String, String> options = HiveProperties.under(HiveProperties.SERDE_PARAMETER, format);
    options.putAll(table);
    String hive = "org.apache.hadoop.hive.";
    if (serde.equals(hive + "ql.io.parquet.serde.ParquetHiveSerDe")
        && input.equals(hive + "ql.io.parquet.MapredParquetInputFormat")) {
      refuse(options, key -> key.equals("parquet.column.index.access"));
      return PARQUET;
    }
    if (serde.equals(hive + "ql.io.orc.OrcSerde")
        && input.equals(hive + "ql.io.orc.OrcInputFormat")) {
      return orc(columns, Boolean.parseBoolean(options.get("orc.force.positional.evolution")));
    }
    if (input.equals("org.apache.hadoop.mapred.TextInputFormat")) {
      refuse(
          options,
          key ->
              key.equals("timestamp.formats")
                  || key.startsWith("mapping.")
                  || key.equals("textinputformat.record.delimiter"));
      if (serde.equals(hive + "serde2.lazy.LazySimpleSerDe")) {
        return new TextFiles(options, new DelimitedLine(options, columns));
      }
      if (serde.equals(hive + "serde2.OpenCSVSerde")) {
        return new TextFiles(options, new QuotedLine(options, columns));
      }
      if (Set.of(
              hive + "serde2.JsonSerDe",
              "org.apache.hive.hcatalog.data.JsonSerDe",
              "org.openx.data.jsonserde.JsonSerDe")
          .contains(serde)) {
        return new TextFiles(options, new JsonLine(columns));
      }
    }
    throw new UnsupportedException(
        "it has the SerDe %s with the input format %s, and Tarn reads Parquet, ORC, JSON and delimited text; use an engine such as Spark"
            .formatted(serde, input));
  }

  static SerDe orc(List<Column> columns, boolean byPosition) {
    return (access, file, values) -> {
      Location location = file.path().location();
      return new Split.Decoded(
          List.of(values.file(location, file.size())),
          values.around(
              positions ->
                  OrcRows.open(access.storage(), location, columns, positions, byPosition)));
    };
  }

  /** Refuses the options that would make the files read otherwise. */
  private static void refuse(Map<String, String> options, Predicate<String> unknown) {
    options.forEach(
        (key, value) -> {
          if (unknown.test(key) && !value.isEmpty() && !value.equalsIgnoreCase("false")) {
            throw new UnsupportedException(
                "it has the property %s, which Tarn cannot follow; use an engine such as Spark"
                    .formatted(key));
          }
        });
  }
}
