package dev.tarn.engine.input;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.TarnException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** One pass over delimited text: a header, then records of as many fields. */
final class CsvRecords implements Records {
  static final String TOTALS = "(?i)\\s*(?:grand )?(?:totals?|totale|sum|summe|gesamt):?\\s*";

  private final Input input;
  private final InputOptions options;
  private final CsvLayout layout;
  private final boolean quotesEverything;
  private final TextReader text;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private final ReadAhead<Parsed> ahead = new ReadAhead<>(this::parse, Parsed::bytes);
  private final List<String> names = new ArrayList<>();

  /** For each field of a row, the index of its name, or -1 if it is an empty margin. */
  private final List<Integer> targets = new ArrayList<>();

  private long line = 1;
  private long rows;
  private long emptyRows;
  private long quotedNulls;
  private @Nullable String[] lastFields = {};
  private long lastLine;
  private boolean unreadable;

  /** The fields of a record, or why they cannot be read, and the line on which it starts. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Parsed(long line, @Nullable String[] fields, @Nullable IOException failure) {
    long bytes() {
      long bytes = 0;
      for (String field : fields) {
        bytes += 48 + (field == null ? 0 : field.length());
      }
      return bytes;
    }
  }

  CsvRecords(Input input, CsvLayout layout) throws IOException {
    this.input = input;
    this.options = input.options();
    this.layout = layout;
    quotesEverything = layout.quotesEverything();
    text = input.text();
    try {
      BufferedReader lines = new BufferedReader(text);
      for (; line < layout.firstLine(); line++) {
        lines.readLine();
      }
      parser = CSVParser.parse(lines, layout.format());
      records = parser.iterator();
      name(
          layout.hasHeader()
              ? requireNonNull(read())
              : layout.positionalNames().toArray(String[]::new));
    } catch (IOException | RuntimeException e) {
      ahead.awaitIdle();
      text.close();
      throw e;
    }
  }

  private void name(@Nullable String[] header) {
    for (String name : header) {
      boolean unnamed = name == null || name.isBlank();
      if (name != null && name.indexOf('\0') >= 0) {
        throw error("This is not text, or not in a known encoding. Name that with --encoding.");
      }
      if (unnamed && !layout.isUsed(targets.size())) {
        targets.add(-1);
      } else if (names.size() == MAX_NAMES) {
        throw error("The row has over %s fields. Each is a column.".formatted(MAX_NAMES));
      } else {
        targets.add(names.size());
        names.add(name == null || unnamed ? "column_" + targets.size() : name);
      }
    }
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public @Nullable RawValue @Nullable [] next() {
    for (@Nullable String[] fields = read(); fields != null; fields = read()) {
      if (!isSkipped(fields)) {
        rows++;
        lastFields = fields;
        lastLine = line;
        return cells(fields);
      }
    }
    return null;
  }

  private boolean isSkipped(@Nullable String[] fields) {
    if (!options.skippedLines.isEmpty() && options.skippedLines.contains(line)) {
      return true;
    }
    // With a single column, a blank line is the only way to write a null.
    boolean single = targets.size() == 1;
    if (!single && fields.length == 1 && (fields[0] == null || fields[0].isBlank())) {
      return true;
    }
    for (String field : fields) {
      if (!isNull(field)) {
        return false;
      }
    }
    emptyRows++;
    return !single && !options.keepEmptyRows;
  }

  private boolean isNull(@Nullable String field) {
    return field == null || (field.isEmpty() && (quotesEverything || options.noQuotes));
  }

  private @Nullable RawValue[] cells(@Nullable String[] fields) {
    @Nullable RawValue[] cells = new RawValue[names.size()];
    for (int i = 0; i < Math.max(fields.length, targets.size()); i++) {
      int target = i < targets.size() ? targets.get(i) : -1;
      if (i >= fields.length && target >= 0) {
        throw error(
            target,
            ("The row ends before this column: it has %s of %s fields. If it is no data, give"
                    + " --skip_lines %s.")
                .formatted(fields.length, targets.size(), line));
      }
      String field = i < fields.length ? fields[i] : null;
      if (field == null) {
        continue;
      }
      if (target >= 0) {
        quotedNulls += quotesEverything && field.isEmpty() ? 1 : 0;
        cells[target] = isNull(field) ? null : options.cell(field, false);
      } else if (!field.isBlank()) {
        throw error(
            ("The row has %s fields, and field %s belongs to no column. Quote values that hold"
                    + " '%s', or give --delimiter or --header_line.")
                .formatted(fields.length, i + 1, delimiter()));
      }
    }
    return cells;
  }

  private @Nullable String @Nullable [] read() {
    if (!ahead.hasNext()) {
      return null;
    }
    Parsed parsed = ahead.next();
    line = parsed.line;
    if (parsed.failure != null) {
      throw explain(parsed.failure);
    }
    return parsed.fields;
  }

  /** Runs ahead of the rest, on another thread. */
  private @Nullable Parsed parse() {
    if (unreadable) {
      return null;
    }
    long start = parser.getCurrentLineNumber() + layout.firstLine();
    text.startRecord();
    try {
      return records.hasNext() ? new Parsed(start, records.next().values(), null) : null;
    } catch (UncheckedIOException e) {
      unreadable = true;
      return new Parsed(start, new String[0], e.getCause());
    }
  }

  private TarnException explain(IOException failure) {
    if (failure instanceof TextReader.BadTextException) {
      return error(String.valueOf(failure.getMessage()));
    }
    if (failure instanceof CSVException) {
      return error(
          ("A quoted field does not end at '%s' or at the end of a line. Close each quote and"
                  + " double those inside a field, or give --no_quotes.")
              .formatted(delimiter()));
    }
    return input.unreadable(failure);
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public String place() {
    return "Line %s of %s".formatted(line, input.name());
  }

  @Override
  public char delimiter() {
    return layout.delimiter();
  }

  @Override
  public Optional<PlainCsv> plainCsv() {
    boolean plain =
        text.isUtf8()
            && CsvLayout.DELIMITERS.contains(delimiter())
            && layout.firstLine() == 1
            && !layout.isPadded()
            && options.skippedLines.isEmpty()
            && names.size() > 1
            && names.size() == targets.size()
            && names.stream().allMatch(name -> name.lines().count() == 1);
    return plain
        ? Optional.of(
            new PlainCsv(
                input,
                delimiter(),
                layout.hasHeader(),
                !options.noQuotes,
                quotesEverything,
                options.keepEmptyRows))
        : Optional.empty();
  }

  @Override
  public String doubt() {
    return rows == 1 || endsInTotals()
        ? " If the line holds units or totals, give --skip_lines %s.".formatted(line)
        : "";
  }

  @Override
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>(text.remarks(input.name()));
    if (layout.hasTitle()) {
      remarks.add(
          "Took line %s of %s for the header, and skipped what is above it. --header_line names another."
              .formatted(layout.firstLine(), input.name()));
    }
    if (emptyRows > 0 && !options.keepEmptyRows) {
      remarks.add(
          (targets.size() == 1
                  ? "Empty lines in %s, which has one column, and so nulls: %s."
                  : "Empty rows skipped in %s: %s. --keep_empty_rows loads them as nulls.")
              .formatted(input.name(), emptyRows));
    }
    if (quotedNulls > 0) {
      remarks.add(PlainCsv.quotedNullsRemark(input.name()));
    }
    if (endsInTotals()) {
      remarks.add(
          "Line %1$s of %2$s looks like totals, and was read as a row. --skip_lines %1$s leaves it out."
              .formatted(lastLine, input.name()));
    }
    return remarks;
  }

  private boolean endsInTotals() {
    for (String field : lastFields) {
      if (field != null && !field.isBlank()) {
        return field.matches(TOTALS);
      }
    }
    return false;
  }

  @Override
  public void close() {
    ahead.awaitIdle();
    input.release(text);
  }
}
