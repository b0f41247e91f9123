package dev.tarn.engine.load;

import dev.tarn.api.type.Type;
import dev.tarn.engine.value.BadValueException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The types that a column may grow to. No number or date becomes text, as a typing error would do
 * that.
 */
final class WiderTypes {
  private static final List<Type> WHOLE = List.of(Type.BYTE, Type.SHORT, Type.INT, Type.LONG);

  /** Delta asks for this many digits before the point, to hold an INT or less, and a LONG. */
  private static final int INT_DIGITS = 10;

  private static final int LONG_DIGITS = 20;

  private WiderTypes() {}

  /**
   * The narrowest type that holds a value and all those of the type that it does not fit.
   *
   * @param parse throws a {@link BadValueException} for a type that does not hold it
   */
  static Optional<Type> holding(Type narrow, Consumer<Type> parse) {
    for (Type candidate : candidates(narrow)) {
      try {
        parse.accept(candidate);
        return Optional.of(candidate);
      } catch (BadValueException e) {
        if (e.wider().isPresent()) {
          return e.wider();
        }
      }
    }
    return Optional.empty();
  }

  /** A decimal that is too narrow says itself which one would do. */
  private static List<Type> candidates(Type narrow) {
    if (WHOLE.contains(narrow)) {
      Type decimal = Type.decimal(narrow.equals(Type.LONG) ? LONG_DIGITS : INT_DIGITS, 0);
      return Stream.concat(WHOLE.stream().skip(WHOLE.indexOf(narrow) + 1), Stream.of(decimal))
          .toList();
    }
    if (narrow instanceof Type.Decimal) {
      return List.of(narrow);
    }
    if (narrow instanceof Type.Temporal time) {
      return Stream.of(3, 6, 9)
          .filter(digits -> digits > time.precision())
          .<Type>map(digits -> new Type.Temporal(time.kind(), digits))
          .toList();
    }
    if (narrow.equals(Type.FLOAT)) {
      return List.of(Type.DOUBLE);
    }
    return narrow.kind() == Type.Kind.CHAR || narrow.kind() == Type.Kind.VARCHAR
        ? List.of(Type.STRING)
        : List.of();
  }

  /** The same for two types, of which a file's schema gives one. */
  static Optional<Type> holdingAll(Type narrow, Type other) {
    boolean wider =
        WHOLE.contains(narrow)
            ? WHOLE.indexOf(other) > WHOLE.indexOf(narrow)
            : narrow.equals(Type.FLOAT) && other.equals(Type.DOUBLE);
    if (narrow instanceof Type.Decimal old && other instanceof Type.Decimal next) {
      int scale = Math.max(old.scale(), next.scale());
      int precision =
          scale + Math.max(old.precision() - old.scale(), next.precision() - next.scale());
      return precision > old.precision() && precision <= Type.Decimal.MAX_PRECISION
          ? Optional.of(Type.decimal(precision, scale))
          : Optional.empty();
    }
    return wider ? Optional.of(other) : Optional.empty();
  }
}
