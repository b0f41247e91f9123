package dev.tarn.cli.load;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** One pass over CSV text: a header, then records of as many fields. */
final class CsvRecords {
  /** In this mode an empty field is null, unless it is quoted. */
  private static final CSVFormat FORMAT =
      CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL_NON_NULL).get();

  private static final Pattern BARE_COMMA = Pattern.compile(",[^ ]");
  private static final int HEADER_SAMPLE = 4096;

  private final Input input;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private final List<String> header;
  private long line = 1;

  CsvRecords(Input input) {
    this.input = input;
    try {
      BufferedReader text = new BufferedReader(new Utf8Reader(input.rewind()));
      parser =
          CSVParser.parse(text, FORMAT.builder().setIgnoreSurroundingSpaces(isPadded(text)).get());
    } catch (IOException e) {
      throw explain(e);
    }
    records = parser.iterator();
    header = readHeader();
  }

  /** Whether a space follows each comma of the first line, and so is layout and not data. */
  private static boolean isPadded(BufferedReader text) throws IOException {
    text.mark(HEADER_SAMPLE);
    StringBuilder first = new StringBuilder();
    while (first.length() < HEADER_SAMPLE) {
      int next = text.read();
      if (next < 0 || next == '\n' || next == '\r') {
        break;
      }
      first.append((char) next);
    }
    text.reset();
    String unquoted = first.toString().replaceAll("\"[^\"]*\"?", "_");
    return unquoted.contains(", ") && !BARE_COMMA.matcher(unquoted).find();
  }

  private List<String> readHeader() {
    @Nullable String[] fields = readSkippingBlankLines();
    if (fields == null) {
      throw new InvalidArgumentException(
          "There is nothing in %s, not even a line of column names.".formatted(input.name()));
    }
    List<String> names = new ArrayList<>();
    for (String name : fields) {
      if (name == null || name.isEmpty()) {
        throw error(
            "Column %s has no name. The first line must name every column."
                .formatted(names.size() + 1));
      }
      if (name.indexOf('\0') >= 0) {
        // UTF-16 without a byte-order mark is valid UTF-8, as far as it holds ASCII.
        throw notUtf8();
      }
      names.add(name);
    }
    return List.copyOf(names);
  }

  List<String> header() {
    return header;
  }

  /** The line on which the record last read starts. */
  long line() {
    return line;
  }

  /** The fields of the next record, or null at the end. */
  @Nullable String @Nullable [] next() {
    // With a single column, a blank line is the only way to write a null.
    @Nullable String[] fields = header.size() == 1 ? read() : readSkippingBlankLines();
    if (fields != null && fields.length < header.size()) {
      throw error(
          fields.length,
          "The row ends before this column: it has %s of the header's %s fields."
              .formatted(fields.length, header.size()));
    }
    if (fields != null && fields.length > header.size()) {
      requireCommas();
      throw error(
          ("The row has %s fields, but the header ends at column %s, '%s'. Quote values that hold"
                  + " commas, and put nothing above the header.")
              .formatted(fields.length, header.size(), header.get(header.size() - 1)));
    }
    return fields;
  }

  /** Refuses a header that looks like several names with another separator between them. */
  void requireCommas() {
    if (header.size() == 1 && header.get(0).chars().anyMatch(next -> ";\t|".indexOf(next) >= 0)) {
      throw new InvalidArgumentException(
          "The fields of %s must be separated by commas, but its header is '%s'."
              .formatted(input.name(), header.get(0)));
    }
  }

  private @Nullable String @Nullable [] readSkippingBlankLines() {
    @Nullable String[] fields;
    do {
      fields = read();
    } while (fields != null && fields.length == 1 && (fields[0] == null || fields[0].isBlank()));
    return fields;
  }

  private @Nullable String @Nullable [] read() {
    line = parser.getCurrentLineNumber() + 1;
    try {
      return records.hasNext() ? records.next().values() : null;
    } catch (UncheckedIOException e) {
      throw explain(requireNonNull(e.getCause()));
    }
  }

  private TarnException explain(IOException failure) {
    if (failure instanceof CharacterCodingException) {
      return notUtf8();
    }
    if (failure instanceof CSVException) {
      return error(
          "A quoted field does not end at a comma or at the end of a line. Separate fields with"
              + " commas, close each quote, and double the quotes inside a field.");
    }
    return input.unreadable(failure);
  }

  private InvalidArgumentException notUtf8() {
    return error("This is not UTF-8 text. Save the file as CSV in UTF-8, uncompressed.");
  }

  /** A fault in the record last read, which is named by the line on which it starts. */
  InvalidArgumentException error(String problem) {
    return new InvalidArgumentException("Line %s of %s: %s".formatted(line, input.name(), problem));
  }

  /** A fault in one field of the record last read. */
  InvalidArgumentException error(int field, String problem) {
    return new InvalidArgumentException(
        "Line %s of %s, column '%s': %s".formatted(line, input.name(), header.get(field), problem));
  }
}
