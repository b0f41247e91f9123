package dev.tarn.engine.input;

import dev.tarn.engine.value.Amount;
import dev.tarn.engine.value.DecimalMark;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a row of totals by its label, and proves it by adding up the rows above. */
public final class Totals {
  private static final Pattern LABEL =
      Pattern.compile(
          "(?iu)\\s*(?:(?:grand |sub-? ?)?totals?|totale|totaal|total général|sum|suma|summe"
              + "|gesamt(?:summe)?|razem|итого|всего|合計|合计|总计)\\s*:?\\s*");

  /** Longer than any label, and quicker to test. */
  private static final int MAX_LABEL = 32;

  /** A spreadsheet adds in binary, so its last digit may be off. */
  private static final MathContext DIGITS = new MathContext(14);

  private static final int MAX_SCALE = 400;

  /** For each way to write a fraction, the sum of each column. */
  private final BigDecimal[][] sums;

  private long rows;

  Totals(int width) {
    sums = new BigDecimal[DecimalMark.values().length][width];
    Arrays.stream(sums).forEach(columns -> Arrays.fill(columns, BigDecimal.ZERO));
  }

  public static boolean isLabel(String text) {
    return text.length() <= MAX_LABEL
        && !text.isEmpty()
        && !Character.isDigit(text.charAt(0))
        && LABEL.matcher(text).matches();
  }

  /** Whether the first thing in a row of one line is such a label. */
  static boolean isLabelled(@Nullable String[] fields) {
    for (String field : fields) {
      if (field != null && !field.isBlank()) {
        return isLabel(field)
            && Arrays.stream(fields)
                .noneMatch(each -> each != null && (each.contains("\n") || each.contains("\r")));
      }
    }
    return false;
  }

  void add(@Nullable String[] fields) {
    rows++;
    int way = 0;
    for (DecimalMark mark : DecimalMark.values()) {
      BigDecimal[] columns = sums[way++];
      for (int i = 0; i < Math.min(fields.length, columns.length); i++) {
        BigDecimal number = number(fields[i], mark);
        if (number != null) {
          columns[i] = columns[i].add(number);
        }
      }
    }
  }

  /** Whether a row has nothing but a label and the sums of the rows that were added. */
  boolean areIn(@Nullable String[] fields) {
    int way = 0;
    for (DecimalMark mark : DecimalMark.values()) {
      if (areIn(fields, mark, sums[way++])) {
        // One row is its own sum, which proves nothing.
        return rows > 1;
      }
    }
    return false;
  }

  private static boolean areIn(@Nullable String[] fields, DecimalMark mark, BigDecimal[] columns) {
    boolean proven = false;
    for (int i = 0; i < fields.length; i++) {
      String field = fields[i];
      if (field == null || field.isBlank() || isLabel(field) || Placeholders.isNoValue(field)) {
        continue;
      }
      BigDecimal number = number(field, mark);
      if (number == null || number.round(DIGITS).compareTo(columns[i].round(DIGITS)) != 0) {
        return false;
      }
      proven |= number.signum() != 0;
    }
    return proven;
  }

  private static @Nullable BigDecimal number(@Nullable String field, DecimalMark mark) {
    String plain = field == null ? null : mark.plain(Amount.of(field.strip()).number());
    try {
      BigDecimal number = plain == null ? null : new BigDecimal(plain);
      return number == null || Math.abs((long) number.scale()) > MAX_SCALE ? null : number;
    } catch (NumberFormatException exponentTooLarge) {
      return null;
    }
  }
}
