package dev.tarn.engine.value;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of the columns that an input leaves out. */
public final class ColumnDefaults {
  /** Each format spells these in its own way. */
  private static final Set<Type.Kind> UNSPELLED =
      EnumSet.of(
          Type.Kind.BINARY, Type.Kind.FIXED, Type.Kind.ARRAY, Type.Kind.MAP, Type.Kind.STRUCT);

  /** Spark's SQL, in which Delta keeps defaults. Text with an escape is left to Spark. */
  private static final Pattern QUOTED =
      Pattern.compile("(?i)(?:DATE|TIMESTAMP(?:_NTZ|_LTZ)?)?\\s*(['\"])([^'\"\\\\]*)\\1");

  private static final Pattern BARE =
      Pattern.compile("(?i)(true|false|[-+]?[\\d.]+(?:E[-+]?\\d+)?)(?:BD|[YSLFD])?");

  /** Without it, a timestamp is in the zone of whichever engine writes it. */
  private static final Pattern OFFSET =
      Pattern.compile(".*:\\d\\d(?:\\.\\d+)? ?(?:Z|UTC|[-+][\\d:]+)");

  private ColumnDefaults() {}

  /**
   * Null if the column has no default.
   *
   * @throws InvalidArgumentException if it has one that only an engine can work out
   */
  public static @Nullable Object of(Column column) {
    Expression value = column.defaultValue();
    if (value == null
        || (value instanceof Expression.Literal literal
            ? literal.value() == null
            : value.toString().strip().equalsIgnoreCase("NULL"))) {
      return null;
    }
    Type type = column.type();
    String text =
        constant(value, type)
            .filter(found -> !UNSPELLED.contains(type.kind()))
            .filter(found -> type.kind() != Type.Kind.TIMESTAMP || OFFSET.matcher(found).matches())
            .orElseThrow(() -> refusal(column));
    try {
      return ValueParser.parse(text, type);
    } catch (BadValueException e) {
      throw refusal(column);
    }
  }

  private static Optional<String> constant(Expression value, Type type) {
    if (value instanceof Expression.Literal literal) {
      return Optional.ofNullable(literal.value());
    }
    String sql = value.toString().strip();
    Matcher quoted = QUOTED.matcher(sql);
    if (quoted.matches()) {
      return Optional.of(quoted.group(2));
    }
    // As text, a number would be spelled anew.
    Matcher bare = BARE.matcher(sql);
    return bare.matches() && !ValueParser.hasEmptyValue(type)
        ? Optional.of(bare.group(1))
        : Optional.empty();
  }

  private static InvalidArgumentException refusal(Column column) {
    return new InvalidArgumentException(
        "The input leaves out %s, whose default %s only an engine such as Spark can work out. Give its values in the input."
            .formatted(column.quotedName(), column.defaultValue()));
  }
}
