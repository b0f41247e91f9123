package dev.tarn.engine.output;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.engine.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells rows as delimited text, and keeps count of what a spreadsheet would run as a formula. */
public final class CsvRows {
  private final List<Column> columns;
  private final char delimiter;
  private final boolean guarded;
  private final CsvLine line;
  private final List<String> header;
  private long formulas;

  /** If {@code guarded}, an apostrophe goes before each formula, which makes it text. */
  public CsvRows(List<Column> columns, char delimiter, boolean guarded) {
    this.columns = columns;
    this.delimiter = delimiter;
    this.guarded = guarded;
    this.line = new CsvLine(delimiter, columns.size());
    this.header = columns.stream().map(column -> line.join(List.of(text(column.name())))).toList();
  }

  /** The columns' names, each as the header has it. */
  public List<String> headerFields() {
    return header;
  }

  public String header() {
    return String.join(String.valueOf(delimiter), header);
  }

  public String line(Row row) {
    List<@Nullable String> cells = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(i);
      String cell = value == null ? null : ValueText.text(value, columns.get(i).type());
      cells.add(cell == null || value instanceof Number ? cell : text(cell));
    }
    return line.join(cells);
  }

  public char delimiter() {
    return delimiter;
  }

  /** The characters for which a field is quoted, as they may separate fields. */
  public String separators() {
    return line.separators();
  }

  public boolean isGuarded() {
    return guarded;
  }

  /** How many cells so far start like a formula. */
  public long formulas() {
    return formulas;
  }

  /** Counts those among rows that something else has spelled. */
  public void countFormulas(long count) {
    formulas += count;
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
