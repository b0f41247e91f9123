package dev.tarn.engine.input;

import dev.tarn.api.error.TarnException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** One pass over delimited text: a header, then records of as many fields. */
final class CsvRecords extends GridRecords {
  private final Input input;
  private final InputOptions options;
  private final CsvLayout layout;
  private final boolean quotesEverything;
  private final TextReader text;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private final ReadAhead<Parsed> ahead = new ReadAhead<>(this::parse, Parsed::bytes);
  private boolean hasQuotedNulls;
  private boolean unreadable;

  /** The fields of a record, or why they cannot be read, and the line on which it starts. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Parsed(long line, @Nullable String[] texts, @Nullable IOException failure)
      implements Fields {
    @Override
    public @Nullable RawValue cell(int index, String text, InputOptions options) {
      return options.cell(text, false);
    }

    long bytes() {
      long bytes = 0;
      for (String field : texts) {
        bytes += 48 + (field == null ? 0 : field.length());
      }
      return bytes;
    }
  }

  CsvRecords(Input input, CsvLayout layout) throws IOException {
    super(input.name(), input.options(), layout.header());
    this.input = input;
    this.options = input.options();
    this.layout = layout;
    quotesEverything = layout.quotesEverything();
    text = input.text();
    try {
      BufferedReader lines = new BufferedReader(text);
      for (long line = 1; line < layout.firstLine(); line++) {
        lines.readLine();
      }
      parser = CsvLayout.parser(lines, layout.format());
      records = parser.iterator();
      start();
    } catch (IOException | RuntimeException e) {
      ahead.awaitIdle();
      text.close();
      throw e;
    }
  }

  @Override
  GridRecords again() {
    try {
      return new CsvRecords(input, layout);
    } catch (IOException e) {
      throw input.unreadable(e);
    }
  }

  @Override
  boolean emptyIsNull() {
    return quotesEverything || options.noQuotes;
  }

  @Override
  void sawEmptyText() {
    hasQuotedNulls = quotesEverything;
  }

  @Override
  boolean hasFullRows() {
    return true;
  }

  @Override
  String adviceOnSurplus(@Nullable String[] fields) {
    boolean escaped = Stream.of(fields).anyMatch(field -> field != null && field.endsWith("\\"));
    return "Quote values that hold '%s', or give --delimiter or --header_line.%s"
        .formatted(delimiter(), escaped ? adviceOnEscapes() : "");
  }

  private String adviceOnEscapes() {
    return options.backslashEscapes
        ? ""
        : " If the file escapes with a backslash, as in \\\", give --escape '\\'.";
  }

  @Override
  @Nullable Fields read() {
    if (!ahead.hasNext()) {
      return null;
    }
    Parsed parsed = ahead.next();
    if (parsed.failure != null) {
      throw explain(parsed.line, parsed.failure);
    }
    return parsed;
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

  private TarnException explain(long line, IOException failure) {
    if (failure instanceof TextReader.BadTextException) {
      return errorAt(line, String.valueOf(failure.getMessage()));
    }
    if (failure instanceof CSVException) {
      return errorAt(
          line,
          ("A quoted field does not end at '%s' or at the end of a line. Close each quote and"
                  + " double those inside a field, or give --no_quotes.%s")
              .formatted(delimiter(), adviceOnEscapes()));
    }
    return input.unreadable(failure);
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
            && !options.backslashEscapes
            && names().size() > 1
            && isRegular()
            && names().stream().allMatch(name -> name.lines().count() == 1);
    return plain
        ? Optional.of(
            new PlainCsv(
                input,
                delimiter(),
                layout.header().line() != null,
                repeatableName().orElse(null),
                !options.noQuotes,
                quotesEverything,
                options.keepEmptyRows))
        : Optional.empty();
  }

  @Override
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>(super.remarks());
    if (hasQuotedNulls) {
      remarks.add(PlainCsv.quotedNullsRemark(input.name()));
    }
    return remarks;
  }

  @Override
  public void close() {
    ahead.awaitIdle();
    input.release(text);
  }
}
