package dev.tarn.cli.output;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.cli.console.Console;
import dev.tarn.engine.value.ValueText;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints rows as delimited text, and keeps count of what a spreadsheet would run as a formula. */
final class CsvOutput {
  private final Console console;
  private final char delimiter;
  private final boolean guarded;
  private long formulas;

  /** If {@code guarded}, an apostrophe goes before each formula, which makes it text. */
  CsvOutput(Console console, char delimiter, boolean guarded) {
    this.console = console;
    this.delimiter = delimiter;
    this.guarded = guarded;
  }

  /** Returns how many cells start like a formula. */
  long print(List<Column> columns, Iterator<Row> rows) {
    console.printLine(
        CsvLine.of(columns.stream().map(column -> text(column.name())).toList(), delimiter));
    while (rows.hasNext()) {
      Row row = rows.next();
      List<@Nullable String> cells = new ArrayList<>(columns.size());
      for (int i = 0; i < columns.size(); i++) {
        Object value = row.get(i);
        String cell = value == null ? null : ValueText.text(value, columns.get(i).type());
        cells.add(cell == null || value instanceof Number ? cell : text(cell));
      }
      console.printLine(CsvLine.of(cells, delimiter));
    }
    return formulas;
  }

  private String text(String cell) {
    String start = cell.stripLeading();
    if (start.isEmpty() || "=+-@".indexOf(start.charAt(0)) < 0) {
      return cell;
    }
    formulas++;
    return guarded ? "'" + cell : cell;
  }
}
