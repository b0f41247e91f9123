package dev.tarn.cli.output;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.WholeOutput;
import dev.tarn.cli.output.TextTable.Heading;
import dev.tarn.engine.output.CsvRows;
import dev.tarn.engine.output.FirstRows;
import dev.tarn.engine.value.ValueText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints a table's rows as they are read. */
public final class RowPrinter {
  private static final long READABLE_ROWS = 100;

  private static final Set<Type.Kind> NUMERIC = EnumSet.range(Type.Kind.BYTE, Type.Kind.DECIMAL);

  private final Console console;
  private final OutputFormat format;
  private final boolean exact;

  /** CSV is always printed exactly. Unless the user asked for that, formulas in it get a remark. */
  public RowPrinter(Console console, OutputFormat format, boolean exact) {
    this.exact = exact;
    this.console = console;
    this.format = format;
  }

  /** Without {@code maxRows}, a readable table shows the first rows and other formats show all. */
  public void print(RowReader reader, @Nullable Long maxRows) {
    boolean readable = format == OutputFormat.TABLE;
    long limit = Objects.requireNonNullElse(maxRows, readable ? READABLE_ROWS : Long.MAX_VALUE);
    Iterator<Row> rows = new FirstRows(reader, limit, count -> {});
    Runnable printing =
        switch (format) {
          case TABLE -> () -> printReadable(reader.columns(), rows);
          case CSV -> () -> printCsv(reader.columns(), rows);
          case JSON, JSON_PRETTY, JSON_LINES ->
              () -> new JsonOutput(console, format).printRows(reader.columns(), rows);
        };
    try (WholeOutput output = new WholeOutput(console)) {
      printing.run();
      output.finish();
    }
    if (readable && reader.hasNext()) {
      console.remark(
          "There are more rows than these %s. Raise --max_results, or use --output csv for all."
              .formatted(limit));
    }
  }

  /** Prints results in full. In JSON a {@code single} one is an object rather than an array. */
  void print(List<Column> columns, List<Row> rows, boolean single) {
    if (single && (format == OutputFormat.JSON || format == OutputFormat.JSON_PRETTY)) {
      new JsonOutput(console, format)
          .printOne(
              rows.get(0), (json, row) -> ValueText.write(json, row, new Type.Struct(columns)));
    } else {
      print(new Listing(rows.stream(), columns.toArray(Column[]::new)), Long.MAX_VALUE);
    }
  }

  private void printReadable(List<Column> columns, Iterator<Row> rows) {
    TextTable table =
        new TextTable(
            console,
            columns.stream()
                .map(column -> new Heading(column.name(), NUMERIC.contains(column.type().kind())))
                .toList());
    rows.forEachRemaining(
        row ->
            table.add(
                cells(columns, row).stream()
                    .map(cell -> Objects.requireNonNullElse(cell, "NULL"))
                    .toList()));
    table.flush();
  }

  private void printCsv(List<Column> columns, Iterator<Row> rows) {
    CsvRows csv = new CsvRows(columns, ',', false);
    console.printLine(csv.header());
    rows.forEachRemaining(row -> console.printLine(csv.line(row)));
    long formulas = csv.formulas();
    if (formulas > 0 && !exact) {
      console.flush();
      console.remark(
          ("Cells that a spreadsheet would run as formulas: %s. For a spreadsheet, use --to FILE.csv;"
                  + " --exact drops this remark.")
              .formatted(formulas));
    }
  }

  private static List<@Nullable String> cells(List<Column> columns, Row row) {
    List<@Nullable String> cells = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(i);
      cells.add(value == null ? null : ValueText.text(value, columns.get(i).type()));
    }
    return cells;
  }
}
