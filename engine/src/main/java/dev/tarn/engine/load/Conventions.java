package dev.tarn.engine.load;

import static dev.tarn.engine.value.BadValueException.quote;

import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.input.RawValue;
import dev.tarn.engine.input.Records;
import dev.tarn.engine.load.ConventionClues.Finding;
import dev.tarn.engine.value.Amount;
import dev.tarn.engine.value.DateOrder;
import dev.tarn.engine.value.DateSpelling;
import dev.tarn.engine.value.DecimalMark;
import dev.tarn.engine.value.PlainNumber;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers and dates of one file. A text with two meanings is settled by a flag, by the
 * other values of its column, or by those of the file, and is otherwise refused. Only such a text
 * costs a further pass over the file.
 */
final class Conventions {
  private final InputOptions options;
  private final char delimiter;
  private final Supplier<Records> pass;
  private final Predicate<String> holdsNumbers;
  private final Predicate<String> holdsDates;
  private final DateSpelling spelling;
  private final ConventionClues<DecimalMark> marks =
      new ConventionClues<>(DecimalMark.class, (text, mark) -> mark.plain(text));
  private final ConventionClues<DateOrder> orders;
  private final Map<Integer, String> remarks = new HashMap<>();
  private boolean surveyed;
  private boolean withAmounts;

  /** The predicates tell by its name whether a field's values count as evidence. */
  Conventions(
      InputOptions options,
      char delimiter,
      Supplier<Records> pass,
      Predicate<String> holdsNumbers,
      Predicate<String> holdsDates) {
    this.options = options;
    this.delimiter = delimiter;
    this.pass = pass;
    this.holdsNumbers = holdsNumbers;
    this.holdsDates = holdsDates;
    spelling = new DateSpelling(options.baseYear());
    orders = new ConventionClues<>(DateOrder.class, spelling::iso);
  }

  /** Lets amounts such as {@code $1,234.50} count as evidence too. */
  Conventions withAmounts() {
    withAmounts = true;
    return this;
  }

  /**
   * The number in plain digits, or null if the text is none.
   *
   * @param whole whether its column has no fractions, where 1.000 is an odd way to write 1
   * @throws AmbiguousException if nothing settles it
   */
  @Nullable String number(int field, String text, boolean whole) {
    DecimalMark given = options.decimalMark();
    if (given != DecimalMark.COMMA && isPlain(text)) {
      return text;
    }
    if (given != null) {
      return given.plain(text);
    }
    Map<DecimalMark, String> readings = marks.readings(text);
    if (isClear(readings.values())) {
      return readings.values().stream().findAny().orElse(null);
    }
    survey();
    boolean pointed = text.equals(readings.get(DecimalMark.POINT));
    Finding<DecimalMark> finding = marks.in(field);
    if (finding.possible().size() > 1) {
      finding = marks.around(field);
      if (finding.possible().size() > 1 && pointed && !whole && delimiter != ';') {
        return text;
      }
      // Between commas, "1,2" in another column is as likely a list as a sign of decimal commas.
      if (delimiter == ',' && finding.possible().contains(DecimalMark.COMMA)) {
        finding = marks.in(field);
      }
    }
    return settle(field, text, readings, finding, "--decimal");
  }

  /** Whether a text that {@link #number} did not take is a number with the other mark. */
  boolean isNumberOtherwise(String text) {
    return !marks.readings(text).isEmpty();
  }

  /** Whether a text that {@link #date} did not take is a date in another order. */
  boolean isDateOtherwise(String text) {
    return !orders.readings(text).isEmpty();
  }

  /** Digits, and perhaps a fraction that cannot be a group of thousands. */
  private static boolean isPlain(String text) {
    int scale = PlainNumber.scale(text);
    return scale >= 0 && scale != 3;
  }

  /**
   * The date, and its time if it has one, in ISO 8601; or null if the text is none.
   *
   * @throws AmbiguousException if nothing settles it
   */
  @Nullable String date(int field, String text) {
    DateOrder given = options.dateOrder();
    if (given != null) {
      return spelling.iso(text, given);
    }
    Map<DateOrder, String> readings = orders.readings(text);
    if (isClear(readings.values())) {
      return readings.values().stream().findAny().orElse(null);
    }
    survey();
    Finding<DateOrder> finding = orders.in(field);
    if (meanings(readings, finding).size() > 1) {
      finding = orders.around(field);
    }
    if (meanings(readings, finding).size() > 1 && text.matches("\\d\\d?\\. ?\\d\\d?\\..*")) {
      finding = new Finding<>(Set.of(DateOrder.DMY), "dates with dots put the day first");
    }
    return settle(field, text, readings, finding, "--date_order");
  }

  private static boolean isClear(Collection<String> readings) {
    return Set.copyOf(readings).size() < 2;
  }

  private static <C> List<String> meanings(Map<C, String> readings, Finding<C> finding) {
    return finding.possible().stream()
        .filter(readings::containsKey)
        .map(readings::get)
        .distinct()
        .toList();
  }

  private <C> String settle(
      int field, String text, Map<C, String> readings, Finding<C> finding, String flag) {
    List<String> meanings = meanings(readings, finding);
    if (meanings.size() != 1) {
      throw new AmbiguousException(
          readings.entrySet().stream()
              .map(reading -> "%s (%s %s)".formatted(reading.getValue(), flag, reading.getKey()))
              .collect(
                  Collectors.joining(
                      " or ", quote(text) + " could be ", ". Say which with the flag.")));
    }
    String meaning = meanings.get(0);
    if (!meaning.equals(text) && !remarks.containsKey(field)) {
      remarks.put(
          field,
          "Read %s as %s, since %s. If that is wrong, give %s."
              .formatted(quote(text), meaning, finding.witness(), flag));
    }
    return meaning;
  }

  private void survey() {
    if (surveyed) {
      return;
    }
    surveyed = true;
    try (Records records = pass.get()) {
      for (@Nullable RawValue[] cells = records.next(); cells != null; cells = records.next()) {
        for (int field = 0; field < cells.length; field++) {
          if (cells[field] instanceof RawValue.Text cell && !cell.text().isBlank()) {
            String name = records.names().get(field);
            if (holdsNumbers.test(name)) {
              String text = cell.text().strip();
              marks.observe(field, withAmounts ? Amount.of(text).number() : text, records.line());
            }
            if (holdsDates.test(name)) {
              orders.observe(field, cell.text().strip(), records.line());
            }
          }
        }
      }
    }
  }

  /** The choices that were made for the user. */
  Collection<String> remarks() {
    return remarks.values();
  }
}
