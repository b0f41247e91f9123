package dev.tarn.engine.input;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.engine.input.GridSample.Line;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;

/** How a CSV file is laid out, as its first lines show: the delimiter, and where the header is. */
final class CsvLayout {
  static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

  /** The first line by which a file tells Excel its delimiter. */
  private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([^\"])\"?\\R");

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"?");

  private static final Comparator<Split> REGULARITY =
      comparing(
          Split::sample,
          comparingLong(GridSample::regularRows).thenComparingInt(GridSample::width));

  private final Input input;
  private final String text;
  private final CSVFormat base;
  private final char delimiter;
  private final Header header;

  /** The first rows, as they would be with one delimiter. */
  private record Split(char delimiter, GridSample sample) {
    long matches(Set<String> keys) {
      return sample.mostNames(keys).matches(keys);
    }
  }

  /** {@code usual} is the delimiter that the file's name suggests. */
  static CsvLayout of(Input input, String text, char usual, List<String> expected) {
    return new CsvLayout(input, text, usual, expected);
  }

  private CsvLayout(Input input, String text, char usual, List<String> expected) {
    this.input = input;
    this.text = text;
    InputOptions options = input.options();
    base =
        CSVFormat.RFC4180
            .builder()
            .setQuote(options.noQuotes ? null : '"')
            .setEscape(options.backslashEscapes ? '\\' : null)
            .get();
    Split split = choose(splits(usual), FieldNames.keys(expected));
    delimiter = split.delimiter;
    header =
        new Header(
            input.name(),
            options,
            split.sample,
            expected,
            ", and give --delimiter unless '%s' separates the fields".formatted(delimiter));
  }

  private List<Split> splits(char usual) {
    InputOptions options = input.options();
    Matcher sep = SEP_LINE.matcher(text);
    boolean declared = sep.lookingAt();
    long firstLine =
        Math.max(declared ? 2 : 1, options.headerLine == null ? 0 : options.headerLine);
    Stream<Character> delimiters =
        options.delimiter != null
            ? Stream.of(options.delimiter)
            : declared
                ? Stream.of(sep.group(1).charAt(0))
                : Stream.concat(Stream.of(usual), DELIMITERS.stream()).distinct();
    List<Split> splits =
        delimiters
            .map(candidate -> new Split(candidate, sample(candidate, firstLine)))
            .filter(split -> !split.sample.lines().isEmpty())
            .toList();
    if (splits.isEmpty()) {
      throw new InvalidArgumentException(
          firstLine > 1
              ? "There is nothing in %s from line %s on.".formatted(input.name(), firstLine)
              : "There is nothing in %s, not even a line of column names.".formatted(input.name()));
    }
    return splits;
  }

  /** Takes any text, for most delimiters that are tried are wrong. */
  private GridSample sample(char candidate, long firstLine) {
    if (candidate == '\\' && base.isEscapeCharacterSet()) {
      throw new InvalidArgumentException(
          "A backslash cannot both separate fields and escape. Leave out --escape.");
    }
    CSVFormat lenient =
        base.builder()
            .setDelimiter(candidate)
            .setIgnoreSurroundingSpaces(true)
            .setTrailingData(true)
            .setLenientEof(true)
            .get();
    List<Line> lines = new ArrayList<>();
    try (CSVParser parser = parser(new StringReader(text), lenient)) {
      Iterator<CSVRecord> records = parser.iterator();
      boolean afterGap = false;
      for (long number = 1;
          lines.size() < GridSample.MAX_ROWS && records.hasNext();
          number = parser.getCurrentLineNumber() + 1) {
        Line line = new Line(number, records.next().toList(), afterGap);
        afterGap = line.filled() == 0;
        if (!afterGap && number >= firstLine) {
          lines.add(line);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new GridSample(lines);
  }

  static CSVParser parser(Reader text, CSVFormat format) throws IOException {
    return CSVParser.parse(format.isEscapeCharacterSet() ? new EscapedText(text) : text, format);
  }

  /** Among equals the first wins, which has the usual delimiter. */
  private Split choose(List<Split> splits, Set<String> keys) {
    Split named = splits.stream().max(comparingLong(split -> split.matches(keys))).orElseThrow();
    if (named.matches(keys) > 0) {
      return named;
    }
    List<Split> ranked =
        splits.stream()
            .filter(split -> split.sample.isTabular())
            .sorted(REGULARITY.reversed())
            .toList();
    if (ranked.size() > 1 && REGULARITY.compare(ranked.get(0), ranked.get(1)) == 0) {
      throw new InvalidArgumentException(
          "The fields of %s could be separated by '%s' or by '%s'. Say which with --delimiter."
              .formatted(input.name(), ranked.get(0).delimiter(), ranked.get(1).delimiter()));
    }
    return ranked.isEmpty() ? splits.get(0) : ranked.get(0);
  }

  char delimiter() {
    return delimiter;
  }

  CSVFormat format() {
    CSVFormat.Builder format =
        base.builder().setDelimiter(delimiter()).setIgnoreSurroundingSpaces(isPadded());
    // In this mode an empty field is null, unless it is quoted.
    return format.setQuoteMode(QuoteMode.ALL_NON_NULL).get();
  }

  Header header() {
    return header;
  }

  long firstLine() {
    return header.firstLine();
  }

  /** Whether a space follows each delimiter of the header, and so is layout and not data. */
  boolean isPadded() {
    String line = text.lines().skip(firstLine() - 1).findFirst().orElse("");
    String[] fields = QUOTED.matcher(line).replaceAll("_").split(Pattern.quote("" + delimiter()));
    return fields.length > 1 && Stream.of(fields).skip(1).allMatch(field -> field.startsWith(" "));
  }

  /** Whether fields are quoted needed or not, so that {@code ""} is how the file writes a null. */
  boolean quotesEverything() {
    Line names = header.line();
    if (names == null || names.fields().size() < 2) {
      return false;
    }
    String rows = text.lines().skip(firstLine() - 1).collect(Collectors.joining("\n"));
    return names.fields().stream()
            .anyMatch(name -> rows.contains('"' + name + '"') && isPlain(name))
        && QUOTED
            .matcher(rows)
            .replaceAll("\"")
            .lines()
            .filter(line -> !line.isBlank())
            .flatMap(line -> Stream.of(line.split(Pattern.quote("" + delimiter()), -1)))
            .allMatch(field -> field.strip().startsWith("\""));
  }

  private static boolean isPlain(String name) {
    return name.matches("[\\p{L}\\p{N}_ ]+");
  }
}
