package dev.tarn.engine.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as text. */
final class Numbers {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:[eE][+-]?\\d{1,4})?");

  /** Enough for any double written in full. Arithmetic on far longer texts would take minutes. */
  private static final int MAX_LENGTH = 1100;

  /** Every number of so many digits fits a long. */
  private static final int LONG_DIGITS = 18;

  /** Every number of so many digits survives as a double. */
  private static final int DOUBLE_DIGITS = 15;

  private Numbers() {}

  /** The shortest text that reads back the same, which Java itself gives only from release 19. */
  static String text(double value) {
    return NumberOutput.toString(value, true);
  }

  static String text(float value) {
    return NumberOutput.toString(value, true);
  }

  static long whole(String text, Type type, long min, long max) {
    long value;
    try {
      value = isShortInteger(text) ? Long.parseLong(text) : exact(text, type).longValueExact();
    } catch (ArithmeticException e) {
      throw notInRange(text, type, min, max);
    }
    if (value < min || value > max) {
      throw notInRange(text, type, min, max);
    }
    return value;
  }

  private static BadValueException notInRange(String text, Type type, long min, long max) {
    return new BadValueException(
        text, type, "it is not a whole number from %s to %s".formatted(min, max));
  }

  private static boolean isShortInteger(String text) {
    return text.length() <= LONG_DIGITS && PlainNumber.scale(text) == 0;
  }

  static BigDecimal decimal(String text, Type.Decimal type) {
    BigDecimal value;
    try {
      value = exact(text, type).setScale(type.scale(), RoundingMode.UNNECESSARY);
    } catch (ArithmeticException e) {
      throw tooLong(text, type, type.scale() + " digits after");
    }
    if (value.precision() > type.precision()) {
      throw tooLong(text, type, (type.precision() - type.scale()) + " digits before");
    }
    return value;
  }

  private static BadValueException tooLong(String text, Type.Decimal type, String limit) {
    BadValueException fault =
        new BadValueException(text, type, "it has more than %s the point".formatted(limit));
    BigDecimal value = exact(text, type).stripTrailingZeros();
    int scale = Math.max(type.scale(), value.scale());
    int precision =
        scale + Math.max(type.precision() - type.scale(), value.precision() - value.scale());
    return precision > Type.Decimal.MAX_PRECISION
        ? fault
        : fault.fitting(Type.decimal(precision, scale));
  }

  static float toFloat(String text) {
    Double special = special(text);
    if (special != null) {
      return special.floatValue();
    }
    BigDecimal written = exact(text, Type.FLOAT);
    float value = Float.parseFloat(text);
    if (!survives(written, value, text(value), Float.toString(value))) {
      throw new BadValueException(text, Type.FLOAT, "it would become " + text(value));
    }
    return value;
  }

  static double toDouble(String text) {
    if (text.length() <= DOUBLE_DIGITS && PlainNumber.scale(text) >= 0) {
      return Double.parseDouble(text);
    }
    Double special = special(text);
    if (special != null) {
      return special;
    }
    BigDecimal written = exact(text, Type.DOUBLE);
    double value = Double.parseDouble(text);
    if (!survives(written, value, text(value), Double.toString(value))) {
      throw new BadValueException(text, Type.DOUBLE, "it would become " + text(value));
    }
    return value;
  }

  /**
   * Whether a binary number keeps every digit that was written. 0.1 does, though no binary number
   * equals it, and so does 0.10000000000000001, which is how C prints the same one.
   */
  private static boolean survives(BigDecimal written, double value, String... spellings) {
    if (Double.isInfinite(value)) {
      return false;
    }
    for (String spelling : spellings) {
      if (new BigDecimal(spelling).compareTo(written) == 0) {
        return true;
      }
    }
    MathContext digits = new MathContext(written.precision(), RoundingMode.HALF_EVEN);
    return new BigDecimal(value).round(digits).compareTo(written) == 0;
  }

  private static @Nullable Double special(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  private static BigDecimal exact(String text, Type type) {
    if (text.length() > MAX_LENGTH
        || (PlainNumber.scale(text) < 0 && !NUMBER.matcher(text).matches())) {
      throw new BadValueException(text, type, "write a plain number, without units or other text");
    }
    return new BigDecimal(text);
  }
}
