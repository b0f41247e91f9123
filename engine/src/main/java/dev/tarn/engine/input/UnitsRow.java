package dev.tarn.engine.input;

import dev.tarn.engine.input.GridSample.Line;
import dev.tarn.engine.value.Amount;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A line under the header that has words where all other rows have values: units, or more of the
 * header.
 *
 * @param word the first of those words
 * @param certain whether it holds nothing but units
 */
record UnitsRow(long line, String word, boolean certain) {
  /** Single letters are left out, for they are as often grades or codes. */
  private static final Pattern UNIT =
      Pattern.compile(
          "\\[[^\\]\\d][^\\]]*]|\\([^)\\d][^)]*\\)|%|°[CF]?|(?:[mk]g|[mck]m|m[ls]|min|sec|lbs?|oz|ft"
              + "|pcs|[kMG]Wh?|[kMG]?Hz|[hk]Pa|ppm|mph|km/h|m/s|m[23²³])");

  /** Words that a column of numbers or booleans can hold. */
  private static final Pattern VALUE_WORD =
      Pattern.compile("(?i)[-+]?inf(?:inity)?|yes|no|on|off|[tfyn]");

  /** Looks at the first of some rows. */
  static Optional<UnitsRow> among(List<Line> rows, InputOptions options) {
    if (rows.size() < 2 || rows.get(0).fields().size() < 2 || !rows.get(0).isAllWords()) {
      return Optional.empty();
    }
    Line first = rows.get(0);
    List<Line> below = rows.subList(1, rows.size());
    List<Integer> filled =
        IntStream.range(0, first.fields().size())
            .filter(index -> says(first, index, options))
            .boxed()
            .toList();
    List<String> overValues =
        filled.stream()
            .filter(index -> holdsValues(below, index, options))
            .map(first.fields()::get)
            .toList();
    boolean certain =
        !overValues.isEmpty()
            && overValues.size() == filled.size()
            && overValues.stream().allMatch(UnitsRow::isUnit);
    return overValues.stream()
        .filter(word -> isUnit(word) || (below.size() > 1 && isWord(word)))
        .findFirst()
        .map(word -> new UnitsRow(first.number(), word, certain));
  }

  private static boolean says(Line row, int index, InputOptions options) {
    return row.has(index)
        && !Placeholders.isNoValue(row.fields().get(index))
        && !options.nulls().contains(row.fields().get(index));
  }

  private static boolean holdsValues(List<Line> rows, int index, InputOptions options) {
    List<Line> filled =
        rows.stream()
            .filter(row -> says(row, index, options) && !Totals.isLabel(row.fields().get(index)))
            .toList();
    return !filled.isEmpty() && filled.stream().allMatch(row -> row.hasValue(index));
  }

  private static boolean isUnit(String text) {
    return UNIT.matcher(text).matches() || Amount.isCurrency(text);
  }

  private static boolean isWord(String text) {
    return text.chars().noneMatch(Character::isDigit) && !VALUE_WORD.matcher(text).matches();
  }
}
