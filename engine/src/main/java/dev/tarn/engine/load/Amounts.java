package dev.tarn.engine.load;

import static dev.tarn.engine.value.BadValueException.quote;

import dev.tarn.engine.value.Amount;
import dev.tarn.engine.value.BadValueException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads the amounts of money and the percentages in one file's number columns. A number does not
 * keep its sign, so a column may have only one.
 */
final class Amounts {
  private final Conventions conventions;
  private final Map<Integer, Amount> firsts = new HashMap<>();
  private final BitSet withBareNumbers = new BitSet();
  private final BitSet withPercentages = new BitSet();
  private final List<String> remarks = new ArrayList<>();

  Amounts(Conventions conventions) {
    this.conventions = conventions;
  }

  /** As {@link Conventions#number}, for a text that may have a sign. */
  @Nullable String number(int field, String text, boolean whole) {
    String bare = conventions.number(field, text, whole);
    if (field < 0) {
      // It is a folder's value.
      return bare;
    }
    if (bare != null) {
      if (!withBareNumbers.get(field) && !StringUtils.containsOnly(bare, "-+0.")) {
        withBareNumbers.set(field);
      }
      requireOneScale(field, text);
      return bare;
    }
    Amount amount = Amount.of(text);
    String plain =
        amount.unit().isEmpty() ? null : conventions.number(field, amount.number(), whole);
    if (plain == null || plain.contains("e") || plain.contains("E")) {
      return null;
    }
    String value =
        amount.isPercentage() ? new BigDecimal(plain).movePointLeft(2).toPlainString() : plain;
    Amount first = firsts.putIfAbsent(field, amount);
    if (first == null) {
      withPercentages.set(field, amount.isPercentage());
      remarks.add(
          "Read %s as %s, and others in its column likewise.".formatted(quote(text), value));
    } else if (!first.unit().equals(amount.unit())) {
      throw new BadValueException(
          "%s is in %s, but earlier values are in %s. Convert them, or make the column STRING."
              .formatted(quote(text), amount.unit(), first.unit()));
    }
    requireOneScale(field, text);
    return value;
  }

  private void requireOneScale(int field, String text) {
    if (withPercentages.get(field) && withBareNumbers.get(field)) {
      throw new BadValueException(
          ("With %s, the column has both percentages and plain numbers, where 5 could be 5%% or"
                  + " 500%%. Write them all in one way.")
              .formatted(quote(text)));
    }
  }

  List<String> remarks() {
    return remarks;
  }
}
