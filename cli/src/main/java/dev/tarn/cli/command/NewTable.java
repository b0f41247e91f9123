package dev.tarn.cli.command;

import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.cli.columns.ColumnParser;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code table create}. */
final class NewTable {
  enum Format {
    DELTA,
    PARQUET,
    ORC,
    JSON,
    CSV,
    AVRO,
    TEXT;

    boolean takesRows() {
      return this == DELTA;
    }
  }

  enum Ownership {
    MANAGED,
    EXTERNAL
  }

  @Option(
      names = "--columns",
      paramLabel = "COLUMNS",
      description = "Such as \"id INT NOT NULL, price DECIMAL(10,2), tags ARRAY<STRING>\".")
  private @Nullable String columns;

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description =
          "A CSV file to load; - is standard input. Without --columns, they are inferred.")
  private @Nullable String from;

  @Option(
      names = "--storage_location",
      paramLabel = "LOCATION",
      description =
          "The folder of an external table. A Delta table that is already there needs no"
              + " --columns. Without it, the table is managed.")
  private @Nullable String location;

  @Option(
      names = "--partition_by",
      paramLabel = "NAMES",
      description = "The columns to partition by, separated by commas.")
  private @Nullable String partitionBy;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}. Default: DELTA.")
  private Format format = Format.DELTA;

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
        format.name(),
        Values.location(location, console),
        columns == null ? List.of() : Values.parse("--columns", columns, ColumnParser::parse),
        partitionBy == null
            ? Layout.NONE
            : Layout.partitionedBy(
                Values.parse("--partition_by", partitionBy, ColumnParser::parseNames)),
        description.comment(),
        description.properties());
  }

  private void requireConsistent() {
    if (ownership == Ownership.MANAGED && location != null) {
      throw new UsageException("A MANAGED table takes no --storage_location: Tarn chooses one.");
    }
    if (ownership == Ownership.EXTERNAL && location == null) {
      throw new UsageException("An EXTERNAL table needs a --storage_location.");
    }
    if (from != null && !format.takesRows()) {
      throw new UsageException(
          "--format is that of the table, not of --from, and rows cannot be written to a %s table."
              .formatted(format));
    }
    if (columns == null && from == null && location == null) {
      throw new UsageException(
          "Give --columns, or --from a CSV file, or the --storage_location of a Delta table.");
    }
  }
}
