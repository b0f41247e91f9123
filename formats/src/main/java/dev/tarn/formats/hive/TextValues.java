package dev.tarn.formats.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.type.Type;
import dev.tarn.formats.values.PartitionText;
import dev.tarn.storage.Location;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The single values of one text file, read as Hive reads them. */
final class TextValues {
  private static final Pattern WHOLE = Pattern.compile("([-+]?\\d+)\\.\\d*");

  private long misfits;
  private String firstMisfit = "";

  /** Null for a text that is no value of the type. */
  @Nullable Object orNull(Type type, String text) {
    try {
      return parse(type, text);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      if (!text.isEmpty() && !text.equalsIgnoreCase("null") && misfits++ == 0) {
        firstMisfit = "'%.60s', which is no %s".formatted(text, type);
      }
      return null;
    }
  }

  Optional<String> remark(Location file) {
    return misfits == 0
        ? Optional.empty()
        : Optional.of(
            "Values in %s that do not fit their columns, and are null as in Hive: %s. The first is %s."
                .formatted(file.display(), misfits, firstMisfit));
  }

  /** Throws as {@link PartitionText#parse} does. */
  static Object parse(Type type, String text) {
    if (type instanceof Type.Sized sized) {
      String cut =
          text.codePointCount(0, text.length()) > sized.length()
              ? text.substring(0, text.offsetByCodePoints(0, sized.length()))
              : text;
      return type.kind() == Type.Kind.CHAR ? cut.replaceFirst(" +$", "") : cut;
    }
    if (type instanceof Type.Decimal decimal) {
      return decimal(decimal, new BigDecimal(text.strip()));
    }
    if (type.equals(Type.BINARY)) {
      try {
        return Base64.getDecoder().decode(text);
      } catch (IllegalArgumentException notBase64) {
        return text.getBytes(UTF_8);
      }
    }
    if (type.equals(Type.DATE) && text.length() > 10 && text.charAt(10) == ' ') {
      return PartitionText.parse(type, text.substring(0, 10));
    }
    boolean isWhole =
        type.equals(Type.LONG)
            || type.equals(Type.INT)
            || type.equals(Type.SHORT)
            || type.equals(Type.BYTE);
    return PartitionText.parse(
        type, isWhole && text.contains(".") ? WHOLE.matcher(text).replaceFirst("$1") : text);
  }

  private static BigDecimal decimal(Type.Decimal type, BigDecimal value) {
    // Before rounding, which for a far exponent would write out every digit.
    if (Math.abs((long) value.scale()) > 1000) {
      throw new ArithmeticException("Out of range");
    }
    BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
    if (rounded.precision() > type.precision()) {
      throw new ArithmeticException("Too many digits");
    }
    return rounded;
  }
}
