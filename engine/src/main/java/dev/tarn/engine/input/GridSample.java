package dev.tarn.engine.input;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The first rows of a CSV file or a sheet. Empty rows are not among them. */
record GridSample(List<Line> lines) {
  static final int MAX_ROWS = 100;

  private static final int MAX_TITLE_ROWS = 10;

  /** A number, a date or a boolean, in any spelling: what a name seldom is. */
  private static final Pattern VALUE =
      Pattern.compile(
          "[-+−(]?\\p{Sc}?\\.?\\d[-+\\d.,:/ TZ)]*(?:e[-+]\\d+|[%\\p{Sc}])?|true|false",
          Pattern.CASE_INSENSITIVE);

  /** A row, and whether an empty one is right above it. */
  record Line(long number, List<String> fields, boolean afterGap) {
    boolean has(int index) {
      return index < fields.size() && !fields.get(index).isBlank();
    }

    long filled() {
      return fields.stream().filter(field -> !field.isBlank()).count();
    }

    long matches(Set<String> keys) {
      return fields.stream()
          .filter(field -> !field.isBlank())
          .map(FieldNames::key)
          .distinct()
          .filter(keys::contains)
          .count();
    }

    boolean hasValue(int index) {
      return has(index) && isValue(fields.get(index));
    }

    boolean isAllWords() {
      return IntStream.range(0, fields.size()).noneMatch(this::hasValue);
    }
  }

  static boolean isValue(String text) {
    return VALUE.matcher(text).matches();
  }

  /** The first of the rows that have the most of these {@link FieldNames#keys}. */
  Line mostNames(Set<String> keys) {
    return lines.stream().max(Comparator.comparingLong(line -> line.matches(keys))).orElseThrow();
  }

  /** Whether most of what a column has below a row are values. */
  boolean hasValuesBelow(Line line, int index) {
    List<Line> filled = below(line).stream().filter(row -> row.has(index)).toList();
    return filled.stream().filter(row -> row.hasValue(index)).count() * 2 > filled.size();
  }

  /** The most common number of fields among rows that have several, or else 1. */
  int width() {
    return lines.stream()
        .map(line -> line.fields.size())
        .filter(size -> size > 1)
        .collect(Collectors.groupingBy(size -> size, Collectors.counting()))
        .entrySet()
        .stream()
        .max(
            Map.Entry.<Integer, Long>comparingByValue()
                .thenComparing(Map.Entry.comparingByKey(Comparator.naturalOrder())))
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  /** How many rows have the {@link #width}. */
  long regularRows() {
    int width = width();
    return lines.stream().filter(line -> line.fields.size() == width).count();
  }

  /** Whether the delimiter splits the first row, or most of the rows. */
  boolean isTabular() {
    return width() > 1 && (lines.get(0).fields.size() > 1 || regularRows() * 2 >= lines.size());
  }

  List<Line> above(Line line) {
    return lines.subList(0, lines.indexOf(line));
  }

  List<Line> below(Line line) {
    return lines.subList(lines.indexOf(line) + 1, lines.size());
  }

  /** The first row with text over every column, except that an index comes without a name. */
  Line firstFullLine() {
    int width = width();
    int[] used =
        IntStream.range(0, width)
            .filter(
                index ->
                    lines.stream().anyMatch(line -> line.fields.size() == width && line.has(index)))
            .toArray();
    return lines.stream()
        .filter(line -> IntStream.of(used).allMatch(index -> index == 0 || line.has(index)))
        .findFirst()
        .orElse(lines.get(0));
  }

  /** Whether a row has a word where most of those below have values. */
  boolean standsOverValues(Line line) {
    return headedColumns(line).findAny().isPresent();
  }

  private IntStream headedColumns(Line line) {
    List<Line> below = below(line);
    return IntStream.range(0, line.fields.size())
        .filter(
            index ->
                line.has(index)
                    && !line.hasValue(index)
                    && below.stream().filter(row -> row.hasValue(index)).count() * 2
                        > below.size());
  }

  /** A row of words after a gap, under which values first begin: a header, by its looks. */
  Optional<Line> headerAfterGap() {
    return lines.stream()
        .skip(1)
        .limit(MAX_TITLE_ROWS)
        .filter(line -> line.afterGap && line.isAllWords())
        .filter(line -> below(line).stream().limit(1).noneMatch(Line::afterGap))
        .filter(
            line ->
                headedColumns(line)
                    .anyMatch(index -> above(line).stream().noneMatch(row -> row.hasValue(index))))
        .findFirst();
  }
}
