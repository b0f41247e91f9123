package dev.tarn.engine.input;

import static java.util.Comparator.comparingLong;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.engine.input.CsvSample.Line;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** How a CSV file is laid out, as its first lines show: the delimiter, and where the header is. */
final class CsvLayout {
  static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

  /** The first line by which a file tells Excel its delimiter. */
  private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([^\"])\"?\\R");

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"?");

  private static final Comparator<CsvSample> REGULARITY =
      comparingLong(CsvSample::regularRows).thenComparingInt(CsvSample::width);

  private final Input input;
  private final String text;
  private final CSVFormat base;
  private final List<String> expected;
  private final Set<String> keys;
  private final CsvSample sample;
  private final @Nullable Line header;

  /** {@code usual} is the delimiter that the file's name suggests. */
  static CsvLayout of(Input input, String text, char usual, List<String> expected) {
    return new CsvLayout(input, text, usual, expected);
  }

  private CsvLayout(Input input, String text, char usual, List<String> expected) {
    this.input = input;
    this.text = text;
    this.expected = expected;
    keys = expected.stream().map(FieldNames::key).collect(Collectors.toSet());
    base = CSVFormat.RFC4180.builder().setQuote(input.options().noQuotes ? null : '"').get();
    sample = choose(samples(usual));
    header = findHeader();
  }

  private List<CsvSample> samples(char usual) {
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
    List<CsvSample> samples =
        delimiters
            .map(delimiter -> CsvSample.of(text, base, delimiter, firstLine))
            .filter(candidate -> !candidate.lines().isEmpty())
            .toList();
    if (samples.isEmpty()) {
      throw new InvalidArgumentException(
          firstLine > 1
              ? "There is nothing in %s from line %s on.".formatted(input.name(), firstLine)
              : "There is nothing in %s, not even a line of column names.".formatted(input.name()));
    }
    return samples;
  }

  /** Among equals the first wins, which has the usual delimiter. */
  private CsvSample choose(List<CsvSample> samples) {
    CsvSample named =
        samples.stream().max(comparingLong(each -> mostNames(each).matches(keys))).orElseThrow();
    if (mostNames(named).matches(keys) > 0) {
      return named;
    }
    List<CsvSample> ranked =
        samples.stream().filter(CsvSample::isTabular).sorted(REGULARITY.reversed()).toList();
    if (ranked.size() > 1 && REGULARITY.compare(ranked.get(0), ranked.get(1)) == 0) {
      throw new InvalidArgumentException(
          "The fields of %s could be separated by '%s' or by '%s'. Say which with --delimiter."
              .formatted(input.name(), ranked.get(0).delimiter(), ranked.get(1).delimiter()));
    }
    return ranked.isEmpty() ? samples.get(0) : ranked.get(0);
  }

  private Line mostNames(CsvSample candidate) {
    return candidate.lines().stream().max(comparingLong(line -> line.matches(keys))).orElseThrow();
  }

  private @Nullable Line findHeader() {
    Line first = sample.lines().get(0);
    Integer given = input.options().headerLine;
    if (given != null) {
      return given == 0 ? null : first;
    }
    if (input.options().headerOptional) {
      return first.matches(keys) * 2 > Math.min(first.filled(), keys.size()) ? first : null;
    }
    Line named = mostNames(sample);
    boolean recognised = named.matches(keys) > 0;
    Line line = recognised ? named : sample.isTabular() ? sample.firstFullLine() : first;
    if (line.equals(first)) {
      // Over a narrow table, a title can be as wide as the header.
      Optional<Line> rival = recognised ? Optional.empty() : sample.headerAfterGap();
      if (rival.isPresent()) {
        throw twoHeaders(first, rival.get());
      }
      return first;
    }
    boolean underTitle =
        sample.above(line).stream().allMatch(above -> above.filled() < line.filled());
    boolean clear =
        recognised
            ? underTitle || line.afterGap()
            : underTitle
                && (line.afterGap() || (line.isAllWords() && sample.standsOverValues(line)));
    if (clear) {
      return line;
    }
    if (!recognised && first.fields().size() > 1 && !line.isAllWords()) {
      // Not a title, but a header that leaves out a name.
      return first;
    }
    throw twoHeaders(first, line);
  }

  private InvalidArgumentException twoHeaders(Line first, Line line) {
    return new InvalidArgumentException(
        ("The column names of %s could be on line %s or on line %s. Say which with --header_line,"
                + " and give --delimiter unless '%s' separates the fields.")
            .formatted(input.name(), first.number(), line.number(), sample.delimiter()));
  }

  char delimiter() {
    return sample.delimiter();
  }

  CSVFormat format() {
    CSVFormat.Builder format =
        base.builder().setDelimiter(delimiter()).setIgnoreSurroundingSpaces(isPadded());
    // In this mode an empty field is null, unless it is quoted.
    return format.setQuoteMode(QuoteMode.ALL_NON_NULL).get();
  }

  boolean hasHeader() {
    return header != null;
  }

  /** The line of the header, or without one that of the first row. */
  long firstLine() {
    return (header != null ? header : sample.lines().get(0)).number();
  }

  /** Whether there is text above the header that the user did not say to skip. */
  boolean hasTitle() {
    return header != null && !sample.above(header).isEmpty();
  }

  /** The names for a file without a header: those expected, or else none, one for each field. */
  List<String> positionalNames() {
    return expected.isEmpty()
        ? sample.lines().get(0).fields().stream().map(field -> "").toList()
        : expected;
  }

  /** Whether any of the first rows has something in a column. */
  boolean isUsed(int index) {
    return header == null || sample.below(header).stream().anyMatch(line -> line.has(index));
  }

  /** Whether a space follows each delimiter of the header, and so is layout and not data. */
  boolean isPadded() {
    String line = text.lines().skip(firstLine() - 1).findFirst().orElse("");
    String[] fields = QUOTED.matcher(line).replaceAll("_").split(Pattern.quote("" + delimiter()));
    return fields.length > 1 && Stream.of(fields).skip(1).allMatch(field -> field.startsWith(" "));
  }

  /** Whether fields are quoted needed or not, so that {@code ""} is how the file writes a null. */
  boolean quotesEverything() {
    if (header == null || header.fields().size() < 2) {
      return false;
    }
    String rows = text.lines().skip(firstLine() - 1).collect(Collectors.joining("\n"));
    return header.fields().stream()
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
