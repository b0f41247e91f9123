package dev.tarn.json;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Type;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one-word spelling of types that hold no other type, such as {@code decimal(10,2)}. */
public final class ScalarTypes {
  private static final Pattern SCALAR =
      Pattern.compile("([a-z_]+)(?:\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\))?");
  private static final Map<String, Type.Kind> KINDS =
      Arrays.stream(Type.Kind.values())
          .collect(Collectors.toMap(kind -> kind.name().toLowerCase(Locale.ROOT), kind -> kind));

  private ScalarTypes() {}

  public static String spell(Type scalar) {
    return scalar.toString().toLowerCase(Locale.ROOT);
  }

  /**
   * Reads what {@link #spell} writes, or finds nothing.
   *
   * @throws InvalidArgumentException if the type is known but its parameters are out of range
   */
  public static Optional<Type> parse(String text) {
    Matcher match = SCALAR.matcher(text);
    Type.Kind kind = match.matches() ? KINDS.get(match.group(1)) : null;
    if (kind == null) {
      return Optional.empty();
    }
    int[] numbers =
        Stream.of(match.group(2), match.group(3))
            .filter(Objects::nonNull)
            .mapToInt(Integer::parseInt)
            .toArray();
    if (kind.shape() == Type.Simple.class && numbers.length == 0) {
      return Optional.of(new Type.Simple(kind));
    }
    if (kind.shape() == Type.Temporal.class && numbers.length < 2) {
      return Optional.of(new Type.Temporal(kind, numbers.length == 0 ? 6 : numbers[0]));
    }
    if (kind.shape() == Type.Sized.class && numbers.length == 1) {
      return Optional.of(new Type.Sized(kind, numbers[0]));
    }
    if (kind == Type.Kind.DECIMAL && numbers.length == 2) {
      return Optional.of(Type.decimal(numbers[0], numbers[1]));
    }
    return Optional.empty();
  }
}
