package dev.tarn.engine.output;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.engine.value.SheetText;
import dev.tarn.engine.value.ValueText;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Iterator;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * Writes rows as an Excel workbook of one sheet. A value that a cell of its type would change is
 * written as text, and no text is a formula.
 */
public final class WorkbookFile {
  private static final int MAX_TEXT = 32_767;
  private static final int MAX_DIGITS = 15;
  private static final int ROWS_IN_MEMORY = 256;
  private static final double DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final LocalDateTime DAY_ZERO = LocalDate.of(1899, 12, 30).atStartOfDay();

  /** Spreadsheets disagree about earlier days. */
  private static final LocalDateTime FIRST = LocalDate.of(1900, 3, 1).atStartOfDay();

  private static final int LAST_YEAR = 9999;

  private final Worksheet sheet;
  private final List<Column> columns;
  private int line;

  private WorkbookFile(Worksheet sheet, List<Column> columns) {
    this.sheet = sheet;
    this.columns = columns;
  }

  public static void write(Path file, List<Column> columns, Iterator<Row> rows) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      Workbook book = new Workbook(out, "Tarn", null);
      WorkbookFile writer = new WorkbookFile(book.newWorksheet("Sheet1"), columns);
      writer.writeHeader();
      while (rows.hasNext()) {
        writer.write(rows.next());
      }
      book.finish();
    }
  }

  private void writeHeader() {
    sheet.freezePane(0, 1);
    for (int i = 0; i < columns.size(); i++) {
      text(i, columns.get(i).name());
      sheet.style(0, i).bold().set();
      // A date that is wider than its column shows as ####.
      sheet.width(i, Math.max(20, Math.min(60, columns.get(i).name().length() + 2)));
    }
  }

  private void write(Row row) throws IOException {
    if (++line == Worksheet.MAX_ROWS) {
      throw new InvalidArgumentException(
          "A sheet holds %s rows under its header. Give --max_results, or export to .csv or .parquet."
              .formatted(Worksheet.MAX_ROWS - 1));
    }
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(i);
      if (value != null) {
        String text = ValueText.text(value, columns.get(i).type());
        if (!typed(i, value, text)) {
          text(i, text);
        }
      }
    }
    if (line % ROWS_IN_MEMORY == 0) {
      sheet.flush();
    }
  }

  /** Whether the value fits a cell of its own type, and so has been written. */
  private boolean typed(int column, Object value, String text) {
    if (value instanceof Boolean truth) {
      sheet.value(line, column, truth);
      return true;
    }
    if (value instanceof Number number) {
      boolean binary = value instanceof Double || value instanceof Float;
      boolean fits =
          binary
              ? Double.isFinite(number.doubleValue())
              : new BigDecimal(text).stripTrailingZeros().precision() <= MAX_DIGITS;
      if (fits) {
        sheet.value(line, column, new BigDecimal(text));
      }
      return fits;
    }
    if (value instanceof LocalDate day) {
      return moment(column, day.atStartOfDay(), "yyyy-mm-dd");
    }
    if (value instanceof LocalTime time) {
      return serial(column, DAY_ZERO.with(time), "hh:mm:ss");
    }
    Object local =
        value instanceof Instant instant ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : value;
    return local instanceof LocalDateTime moment && moment(column, moment, "yyyy-mm-dd hh:mm:ss");
  }

  private boolean moment(int column, LocalDateTime moment, String format) {
    return !moment.isBefore(FIRST)
        && moment.getYear() <= LAST_YEAR
        && serial(column, moment, format);
  }

  private boolean serial(int column, LocalDateTime moment, String format) {
    int nanos = moment.get(ChronoField.NANO_OF_SECOND);
    if (nanos % 1_000_000 != 0) {
      return false;
    }
    sheet.value(line, column, Duration.between(DAY_ZERO, moment).toMillis() / DAY_MILLIS);
    sheet.style(line, column).format(nanos == 0 ? format : format + ".000").set();
    return true;
  }

  private void text(int column, String text) {
    if (text.length() > MAX_TEXT) {
      throw new InvalidArgumentException(
          ("Row %s, column '%s' has %s characters, and a cell holds %s. Leave the column out with"
                  + " --columns, or export to .csv or .parquet.")
              .formatted(line, columns.get(column).name(), text.length(), MAX_TEXT));
    }
    // Shared strings stay in memory, but only they tell Excel to keep the spaces at their ends.
    if (text.strip().length() == text.length()) {
      sheet.inlineString(line, column, SheetText.escape(text));
    } else {
      sheet.value(line, column, SheetText.escape(text));
    }
  }
}
