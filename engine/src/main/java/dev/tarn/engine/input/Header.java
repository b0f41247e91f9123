package dev.tarn.engine.input;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.engine.input.GridSample.Line;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which of the first rows of a CSV file or a sheet names the columns. */
final class Header {
  private final String name;
  private final GridSample sample;
  private final List<String> expected;
  private final String advice;
  private final @Nullable Line line;

  /**
   * Finds it, or refuses to choose between two lines.
   *
   * @param expected the names that the fields should have, if known
   * @param advice what else may settle such a choice, as the end of a sentence
   */
  Header(
      String name, InputOptions options, GridSample sample, List<String> expected, String advice) {
    this.name = name;
    this.sample = sample;
    this.expected = expected;
    this.advice = advice;
    Set<String> keys = FieldNames.keys(expected);
    Line first = sample.lines().get(0);
    if (options.headerLine != null) {
      line = options.headerLine == 0 ? null : first;
    } else if (options.headerOptional) {
      line = first.matches(keys) * 2 > Math.min(first.filled(), keys.size()) ? first : null;
    } else {
      line = find(first, keys);
      if (expected.isEmpty()) {
        requireUnlikeRow(line);
      }
    }
  }

  private Line find(Line first, Set<String> keys) {
    Line named = sample.mostNames(keys);
    boolean recognised = named.matches(keys) > 0;
    Line found = recognised ? named : sample.isTabular() ? sample.firstFullLine() : first;
    if (found.equals(first)) {
      // Over a narrow table, a title can be as wide as the header.
      Optional<Line> rival = recognised ? Optional.empty() : sample.headerAfterGap();
      if (rival.isPresent()) {
        throw twoHeaders(first, rival.get());
      }
      return first;
    }
    boolean underTitle =
        sample.above(found).stream().allMatch(above -> above.filled() < found.filled());
    boolean clear =
        recognised
            ? underTitle || found.afterGap()
            : underTitle
                && (found.afterGap() || (found.isAllWords() && sample.standsOverValues(found)));
    if (clear) {
      return found;
    }
    if (!recognised && first.filled() > 1 && !found.isAllWords()) {
      // Not a title, but a header that leaves out a name.
      return first;
    }
    throw twoHeaders(first, found);
  }

  private InvalidArgumentException twoHeaders(Line first, Line second) {
    return new InvalidArgumentException(
        "The column names of %s could be on line %s or on line %s. Say which with --header_line%s."
            .formatted(name, first.number(), second.number(), advice));
  }

  /** A line that has no name over any column of values, but a value, may well be a row. */
  private void requireUnlikeRow(Line found) {
    List<String> overValues =
        IntStream.range(0, found.fields().size())
            .filter(index -> found.has(index) && !Placeholders.isNoValue(found.fields().get(index)))
            .filter(index -> sample.below(found).isEmpty() || sample.hasValuesBelow(found, index))
            .mapToObj(found.fields()::get)
            .toList();
    if (!overValues.isEmpty()
        && overValues.stream().allMatch(GridSample::isValue)
        && !areYears(overValues)) {
      throw new InvalidArgumentException(
          ("Line %1$s of %2$s looks like a row, with '%3$s' for a name. Give --header_line 0 if it"
                  + " is one, or --header_line %1$s if these are the names.")
              .formatted(found.number(), name, overValues.get(0)));
    }
  }

  /** Statistics often come with a column for each year. */
  private static boolean areYears(List<String> names) {
    return names.size() > 1
        && names.stream().allMatch(year -> year.matches("(?:19|20)\\d\\d"))
        && IntStream.range(1, names.size())
            .allMatch(
                i -> Integer.parseInt(names.get(i)) == Integer.parseInt(names.get(i - 1)) + 1);
  }

  /** Null if the rows have no header. */
  @Nullable Line line() {
    return line;
  }

  /** The line of the header, or without one that of the first row. */
  long firstLine() {
    return (line != null ? line : sample.lines().get(0)).number();
  }

  /** Whether there is text above the header that the user did not say to skip. */
  boolean hasTitle() {
    return line != null && !sample.above(line).isEmpty();
  }

  /** The names for rows without a header: those expected, or else none, one for each field. */
  List<String> positionalNames() {
    return expected.isEmpty()
        ? sample.lines().get(0).fields().stream().map(field -> "").toList()
        : expected;
  }

  /** Whether any of the first rows has something in a column. */
  boolean isUsed(int index) {
    return line == null || sample.below(line).stream().anyMatch(row -> row.has(index));
  }

  /** The first rows under the header. Without a header there are none. */
  List<Line> below() {
    return line == null ? List.of() : sample.below(line);
  }
}
