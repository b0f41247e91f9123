package dev.tarn.providers.hive;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.StoredValues.Matching;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** The file formats that Hive has names for, with the classes that its engines read them by. */
enum FileFormat {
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
  static final String OTHER = "hive";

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

  static String of(StorageDescriptor storage) {
    String serde = storage.isSetSerdeInfo() ? storage.getSerdeInfo().getSerializationLib() : null;
    return Stream.of(values())
        .filter(each -> each.input.equals(storage.getInputFormat()) && each.serde.equals(serde))
        .map(FileFormat::label)
        .findFirst()
        .orElse(OTHER);
  }

  /** How engines find a column's values in a table's files. */
  static Matching matching(Table table) {
    return switch (of(table.getSd())) {
      case "text", "csv", "regex", "sequencefile", "rcfile" -> Matching.BY_POSITION;
      case "json", "avro" -> Matching.BY_NAME;
      case "parquet" ->
          "true".equalsIgnoreCase(Parameters.of(table).get("parquet.column.index.access"))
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
