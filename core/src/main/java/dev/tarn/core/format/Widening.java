package dev.tarn.core.format;

import dev.tarn.api.type.Type;
import java.util.Map;

/** The changes of type that keep every value, whatever the column holds. */
public final class Widening {
  /** The bits of each signed integer's magnitude. */
  private static final Map<Type, Integer> BITS =
      Map.of(Type.BYTE, 7, Type.SHORT, 15, Type.INT, 31, Type.LONG, 63);

  private static final int FLOAT_BITS = 24;
  private static final int DOUBLE_BITS = 53;

  private Widening() {}

  /** Whether {@code to} holds each value of {@code from} exactly. It does not look into structs. */
  public static boolean keepsValues(Type from, Type to) {
    if (from.equals(to)) {
      return true;
    }
    Integer bits = BITS.get(from);
    if (bits != null) {
      return holdsIntegers(to, bits);
    }
    if (from instanceof Type.Decimal narrow && to instanceof Type.Decimal wide) {
      return wide.scale() >= narrow.scale() && wholeDigits(wide) >= wholeDigits(narrow);
    }
    if (from instanceof Type.Temporal narrow && to instanceof Type.Temporal wide) {
      return wide.kind() == narrow.kind() && wide.precision() >= narrow.precision();
    }
    if (from instanceof Type.Sized narrow) {
      // A CHAR or a FIXED pads what is shorter, so neither is ever the wider one.
      return narrow.kind() == Type.Kind.FIXED
          ? to.equals(Type.BINARY)
          : to.equals(Type.STRING)
              || (to instanceof Type.Sized wide
                  && wide.kind() == Type.Kind.VARCHAR
                  && wide.length() >= narrow.length());
    }
    if (from.equals(Type.FLOAT)) {
      return to.equals(Type.DOUBLE);
    }
    return to.equals(Type.STRING) && (from instanceof Type.Decimal || from.equals(Type.DATE));
  }

  private static boolean holdsIntegers(Type type, int bits) {
    if (type instanceof Type.Decimal decimal) {
      return wholeDigits(decimal) >= Math.ceil(bits * Math.log10(2));
    }
    return type.equals(Type.STRING)
        || (type.equals(Type.FLOAT) && bits <= FLOAT_BITS)
        || (type.equals(Type.DOUBLE) && bits <= DOUBLE_BITS)
        || BITS.getOrDefault(type, 0) >= bits;
  }

  private static int wholeDigits(Type.Decimal type) {
    return type.precision() - type.scale();
  }
}
