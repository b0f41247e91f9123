package dev.tarn.cli.output;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.engine.Exporter;
import dev.tarn.engine.input.FileFormat;

/** Reads {@code --to}. */
public final class ExportTargets {
  private ExportTargets() {}

  /** The format is that of the file's name, and only for any other name that of {@code output}. */
  public static Exporter.Target of(
      Console console, String name, OutputFormat output, boolean exact) {
    FileFormat format = FileFormat.ofName(name).orElseGet(() -> formatOf(output));
    if (name.equals("-") || name.isEmpty()) {
      throw new UsageException("--to takes a file. For standard output, give only --output.");
    }
    try {
      return new Exporter.Target(console.resolve(name), format, exact);
    } catch (InvalidArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  private static FileFormat formatOf(OutputFormat output) {
    return switch (output) {
      case CSV -> FileFormat.CSV;
      case JSON, JSON_PRETTY -> FileFormat.JSON;
      case JSON_LINES -> FileFormat.JSONL;
      case TABLE ->
          throw new UsageException(
              "The name after --to must end in .csv, .tsv, .json, .jsonl, .parquet or .xlsx, or else"
                  + " --output must give the format.");
    };
  }
}
