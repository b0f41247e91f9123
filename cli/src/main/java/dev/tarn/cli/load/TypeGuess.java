package dev.tarn.cli.load;

import dev.tarn.api.type.Type;
import dev.tarn.cli.value.BadValueException;
import dev.tarn.cli.value.ValueParser;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Narrows down a column's type, value by value. What no other type holds whole is a STRING. */
final class TypeGuess {
  /** No leading zero or plus sign: those belong to codes and phone numbers. */
  private static final String WHOLE = "-?(?:0|[1-9]\\d*)";

  private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
  private static final String CLOCK = DAY + "[T ]\\d\\d:\\d\\d[:.\\d]*";

  private static final Pattern PLAIN_NUMBER = Pattern.compile(WHOLE + "(?:\\.\\d+)?");

  /** In order of preference, and stricter in their spelling than loading is. */
  private static final List<Candidate> CANDIDATES =
      List.of(
          new Candidate(Type.BOOLEAN, "(?i)true|false"),
          new Candidate(Type.LONG, WHOLE),
          // 12E3 is as likely to be a code, so an exponent needs a sign, or a point before it.
          new Candidate(
              Type.DOUBLE, WHOLE + "(?:\\.\\d+(?:[eE][+-]?\\d+)?|[eE][+-]\\d+)?|NaN|-?Infinity"),
          new Candidate(Type.DATE, DAY),
          new Candidate(Type.TIMESTAMP_NTZ, CLOCK),
          new Candidate(Type.TIMESTAMP, CLOCK + " ?(?:Z|UTC|[+-][:\\d]+)"));

  /** The most digits that Parquet keeps in 64 bits. */
  private static final int COMPACT_PRECISION = 18;

  /** Room for later rows that are larger than these. */
  private static final int SPARE_DIGITS = 4;

  private final List<Candidate> candidates = new ArrayList<>(CANDIDATES);
  private boolean sawValue;
  private boolean allPlainNumbers = true;
  private int wholeDigits;
  private int scale;

  void observe(String text) {
    String value = text.strip();
    if (value.isEmpty()) {
      return;
    }
    sawValue = true;
    candidates.removeIf(candidate -> !candidate.holds(value));
    allPlainNumbers = allPlainNumbers && PLAIN_NUMBER.matcher(value).matches();
    if (allPlainNumbers) {
      int point = value.indexOf('.');
      int sign = value.startsWith("-") ? 1 : 0;
      wholeDigits = Math.max(wholeDigits, (point < 0 ? value.length() : point) - sign);
      scale = Math.max(scale, point < 0 ? 0 : value.length() - point - 1);
    }
  }

  Type type() {
    if (!sawValue) {
      return Type.STRING;
    }
    if (allPlainNumbers && scale > 0 && wholeDigits + scale <= Type.Decimal.MAX_PRECISION) {
      boolean compact = wholeDigits + SPARE_DIGITS + scale <= COMPACT_PRECISION;
      return Type.decimal(compact ? COMPACT_PRECISION : Type.Decimal.MAX_PRECISION, scale);
    }
    Type best = candidates.isEmpty() ? Type.STRING : candidates.get(0).type();
    // Whole numbers too large for a LONG are ids, even those that a DOUBLE happens to hold.
    return allPlainNumbers && scale == 0 && !best.equals(Type.LONG) ? Type.STRING : best;
  }

  private record Candidate(Type type, Pattern spelling) {
    Candidate(Type type, String spelling) {
      this(type, Pattern.compile(spelling));
    }

    boolean holds(String value) {
      if (!spelling.matcher(value).matches()) {
        return false;
      }
      try {
        ValueParser.parse(value, type);
        return true;
      } catch (BadValueException e) {
        return false;
      }
    }
  }
}
