package dev.tarn.cli.command;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Expression;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.ddl.PartitionParser;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code table create}. */
final class TableFlags {
  enum Format {
    DELTA,
    ICEBERG,
    PAIMON,
    PARQUET,
    ORC,
    HIVE,
    JSON,
    CSV,
    AVRO,
    TEXT;

    boolean takesRows() {
      return this == DELTA || this == ICEBERG || this == PAIMON;
    }
  }

  @Option(
      names = "--columns",
      paramLabel = "COLUMNS",
      description = "Such as \"id INT NOT NULL, price DECIMAL(10,2), tags ARRAY<STRING>\".")
  private @Nullable String columns;

  @Option(
      names = "--from",
      paramLabel = "PATH",
      description =
          "A CSV, TSV, JSON, Parquet, Arrow or Excel file to load, or a folder of them; - is standard input."
              + " Without --columns, they are inferred.")
  private @Nullable String from;

  @Option(
      names = "--storage_location",
      paramLabel = "LOCATION",
      description =
          "The folder of an external table, or an Iceberg table's metadata file. A table that is"
              + " already there needs no --columns or --format. Without it, the table is managed.")
  private @Nullable String location;

  @Option(
      names = "--partition_by",
      paramLabel = "TERMS",
      description =
          "The columns to partition by, separated by commas. Iceberg also takes transforms,"
              + " such as day(ts) and bucket(16, id).")
  private @Nullable String partitionBy;

  @Option(
      names = "--primary_key",
      paramLabel = "NAMES",
      description = "The key of a Paimon table. A row that is written replaces that of its key.")
  private @Nullable String primaryKey;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "One of ${COMPLETION-CANDIDATES}. Default: DELTA, or a federated catalog's own.")
  private @Nullable Format format;

  @Option(
      names = "--table_type",
      paramLabel = "TYPE",
      description = "MANAGED or EXTERNAL. It follows from --storage_location.")
  private @Nullable Ownership ownership;

  @Mixin private Description description = new Description();

  @Nullable String from() {
    return from;
  }

  /** Has no columns if they are to come from the input or from the location. */
  TableDefinition definition(Console console) {
    requireConsistent();
    return new TableDefinition(
        format != null
            ? format.name()
            : columns == null && from == null ? TableDefinition.ANY_FORMAT : Format.DELTA.name(),
        Values.location(location, console),
        columns == null ? List.of() : Values.parse("--columns", columns, ColumnParser::parse),
        layout(),
        description.comment(),
        description.properties());
  }

  /**
   * The definition as a catalog takes it: a federated one has its own format, unless one is given.
   */
  TableDefinition in(CatalogInfo catalog, TableDefinition table) {
    return format != null || !catalog.federated()
        ? table
        : table.withFormat(TableDefinition.SOURCE_FORMAT);
  }

  /** Creates a table without rows, and tells of each choice that its files left open. */
  static TableInfo create(Tarn tarn, Name name, TableDefinition definition, Console console) {
    if (!definition.format().equals(TableDefinition.ANY_FORMAT)) {
      return tarn.tables().create(name, definition);
    }
    TableInfo table;
    try {
      table = tarn.tables().create(name, definition);
    } catch (InvalidArgumentException unrecognized) {
      try {
        // Without columns this only ever adopts a log.
        table = tarn.tables().create(name, definition.withFormat(Format.DELTA.name()));
      } catch (InvalidArgumentException noLog) {
        throw unrecognized;
      }
      console.remark(
          unrecognized.getMessage()
              + " For now the table is registered as DELTA, which is the default.");
    }
    if (table.format().equals("iceberg")
        && !requireNonNull(definition.location()).endsWith(".json")) {
      console.remark(
          "The table is as its newest metadata file has it: " + tarn.commits().load(name).file());
    }
    return table;
  }

  private Layout layout() {
    List<Expression> partitioning =
        partitionBy == null
            ? List.of()
            : Values.parse("--partition_by", partitionBy, PartitionParser::parse);
    List<Layout.Index> indexes = new ArrayList<>();
    if (primaryKey != null) {
      List<Expression.Field> fields =
          Values.parse("--primary_key", primaryKey, ColumnParser::parseNames).stream()
              .map(name -> new Expression.Field(List.of(name)))
              .toList();
      indexes.add(new Layout.Index(Layout.Index.Kind.PRIMARY_KEY, null, fields));
    }
    return new Layout(partitioning, List.of(), Layout.Distribution.NONE, indexes);
  }

  private void requireConsistent() {
    Ownership.check(ownership, location, "table");
    if (from != null && format != null && !format.takesRows()) {
      throw new UsageException(
          "--format is that of the table, not of --from, and rows cannot be written to a %s table."
              .formatted(format));
    }
    if (columns == null && from == null && location == null) {
      throw new UsageException(
          "Give --columns, or --from a file, or the --storage_location of an existing table.");
    }
  }
}
