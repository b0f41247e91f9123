package dev.tarn.core.hive;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.StoredValues.Matching;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The file formats that Hive has names for, with the classes that its engines read them by. */
public enum FileFormat {
  TEXT(Classes.TEXT_INPUT, Classes.TEXT_OUTPUT, Classes.SIMPLE),
  CSV(Classes.TEXT_INPUT, Classes.TEXT_OUTPUT, Classes.SERDE + "OpenCSVSerde"),
  JSON(Classes.TEXT_INPUT, Classes.TEXT_OUTPUT, "org.apache.hive.hcatalog.data.JsonSerDe"),
  REGEX(Classes.TEXT_INPUT, Classes.TEXT_OUTPUT, Classes.SERDE + "RegexSerDe"),
  SEQUENCEFILE(
      "org.apache.hadoop.mapred.SequenceFileInputFormat",
      Classes.IO + "HiveSequenceFileOutputFormat",
      Classes.SIMPLE),
  RCFILE(
      Classes.IO + "RCFileInputFormat",
      Classes.IO + "RCFileOutputFormat",
      Classes.SERDE + "columnar.ColumnarSerDe"),
  ORC(
      Classes.IO + "orc.OrcInputFormat",
      Classes.IO + "orc.OrcOutputFormat",
      Classes.IO + "orc.OrcSerde"),
  PARQUET(
      Classes.IO + "parquet.MapredParquetInputFormat",
      Classes.IO + "parquet.MapredParquetOutputFormat",
      Classes.IO + "parquet.serde.ParquetHiveSerDe"),
  AVRO(
      Classes.IO + "avro.AvroContainerInputFormat",
      Classes.IO + "avro.AvroContainerOutputFormat",
      Classes.SERDE + "avro.AvroSerDe");

  /** The format of a table whose classes are none of these. */
  public static final String OTHER = "hive";

  final String input;
  final String output;
  final String serde;

  FileFormat(String input, String output, String serde) {
    this.input = input;
    this.output = output;
    this.serde = serde;
  }

  static FileFormat named(String format) {
    if (Set.of(TableDefinition.SOURCE_FORMAT, OTHER, "textfile").contains(format)) {
      return TEXT;
    }
    return Stream.of(values())
        .filter(each -> each.label().equals(format))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidArgumentException(
                    "A Hive table cannot have the format %s. Choose one of %s."
                        .formatted(
                            format,
                            Stream.of(values())
                                .map(FileFormat::label)
                                .collect(Collectors.joining(", ")))));
  }

  /** Whether a native Hive table can have this format. */
  public static boolean isKnown(String format) {
    return format.equals(OTHER)
        || Stream.of(values()).anyMatch(each -> each.label().equals(format));
  }

  static String of(HiveStorage storage) {
    String serde = storage.serde().library();
    return Stream.of(values())
        .filter(each -> each.input.equals(storage.inputFormat()) && each.serde.equals(serde))
        .map(FileFormat::label)
        .findFirst()
        .orElse(OTHER);
  }

  /** How engines find a column's values in a table's files. */
  public static Matching matching(TableDefinition table) {
    return switch (table.format()) {
      case "text", "csv", "regex", "sequencefile", "rcfile" -> Matching.BY_POSITION;
      case "json", "avro" -> Matching.BY_NAME;
      case "parquet" ->
          "true".equalsIgnoreCase(table.properties().get("parquet.column.index.access"))
              ? Matching.EITHER
              : Matching.BY_NAME;
      // ORC is read by position or by name, as the engine and the file's age have it.
      default -> Matching.EITHER;
    };
  }

  private String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static final class Classes {
    static final String IO = "org.apache.hadoop.hive.ql.io.";
    static final String SERDE = "org.apache.hadoop.hive.serde2.";
    static final String TEXT_INPUT = "org.apache.hadoop.mapred.TextInputFormat";
    static final String TEXT_OUTPUT = IO + "HiveIgnoreKeyTextOutputFormat";
    static final String SIMPLE = SERDE + "lazy.LazySimpleSerDe";
  }
}
