package dev.tarn.cli.output;

import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.Progress;
import dev.tarn.cli.console.UsageException;
import dev.tarn.engine.input.FileFormat;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes rows to the file that {@code --to} names, which appears whole or not at all. */
public final class Export {
  private static final int BUFFER_SIZE = 64 * 1024;

  private final Console console;
  private final String name;
  private final FileFormat format;
  private final boolean exact;
  private long formulas;

  /** The format is that of the file's name, and only for any other name that of {@code output}. */
  public Export(Console console, String name, OutputFormat output, boolean exact) {
    this.console = console;
    this.name = name;
    this.exact = exact;
    format = FileFormat.ofName(name).orElseGet(() -> formatOf(output));
    if (name.equals("-") || name.isEmpty()) {
      throw new UsageException("--to takes a file. For standard output, give only --output.");
    }
    if (format == FileFormat.PARQUET && FileFormat.isGzipped(name)) {
      throw new UsageException("Parquet is compressed already. Leave out the .gz.");
    }
  }

  private static FileFormat formatOf(OutputFormat output) {
    return switch (output) {
      case CSV -> FileFormat.CSV;
      case JSON, JSON_PRETTY -> FileFormat.JSON;
      case JSON_LINES -> FileFormat.JSONL;
      case TABLE ->
          throw new UsageException(
              "The name after --to must end in .csv, .tsv, .json, .jsonl or .parquet, or else"
                  + " --output must give the format.");
    };
  }

  /** Returns the number of rows written. */
  public long write(RowReader reader, @Nullable Long maxRows) {
    try (Progress progress = Progress.of("Exporting", console)) {
      CountedRows rows =
          new CountedRows(reader, Objects.requireNonNullElse(maxRows, Long.MAX_VALUE), progress);
      OutputFile.replace(console.resolve(name), draft -> write(draft, reader.columns(), rows));
      if (formulas > 0 && !exact) {
        console.remark(
            ("Cells that got a ' in front, so that a spreadsheet does not run them as formulas: %s."
                    + " --exact leaves them as they are.")
                .formatted(formulas));
      }
      return rows.count();
    }
  }

  private void write(Path file, List<Column> columns, Iterator<Row> rows) throws IOException {
    if (format == FileFormat.PARQUET) {
      ParquetFiles.load().write(file, columns, rows);
      return;
    }
    try (OutputStream bytes = new FileOutputStream(file.toFile());
        OutputStream out =
            FileFormat.isGzipped(name) ? new GZIPOutputStream(bytes, BUFFER_SIZE) : bytes) {
      Console text = console.printingTo(out);
      if (format == FileFormat.CSV || format == FileFormat.TSV) {
        char delimiter = format == FileFormat.CSV ? ',' : '\t';
        formulas = new CsvOutput(text, delimiter, !exact).print(columns, rows);
      } else {
        new JsonOutput(
                text, format == FileFormat.JSON ? OutputFormat.JSON : OutputFormat.JSON_LINES)
            .printRows(columns, rows);
      }
      text.flush();
    }
  }
}
