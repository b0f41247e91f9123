package dev.tarn.api.type;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A default value, a partition transform or a sort term. Tarn carries these; it evaluates none. */
public sealed interface Expression {
  static Expression field(String... path) {
    return new Field(List.of(path));
  }

  static Expression call(String function, Expression... arguments) {
    return new Call(function, List.of(arguments));
  }

  /** A column, or a field nested in one. */
  record Field(List<String> path) implements Expression {
    public Field {
      path = List.copyOf(path);
      if (path.isEmpty()) {
        throw new InvalidArgumentException("A field's path must name a column.");
      }
    }

    @Override
    public String toString() {
      return String.join(".", path);
    }
  }

  /** A constant, as text; a null {@code value} is SQL's NULL. */
  record Literal(Type type, @Nullable String value) implements Expression {
    public Literal {
      requireNonNull(type, "type");
    }

    @Override
    public String toString() {
      return value == null ? "NULL" : value;
    }
  }

  /** A function applied to arguments. */
  record Call(String function, List<Expression> arguments) implements Expression {
    public Call {
      requireNonNull(function, "function");
      arguments = List.copyOf(arguments);
    }

    @Override
    public String toString() {
      return arguments.stream()
          .map(Expression::toString)
          .collect(Collectors.joining(", ", function + "(", ")"));
    }
  }

  /** Text that only its source understands. */
  record Unparsed(String text) implements Expression {
    public Unparsed {
      requireNonNull(text, "text");
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
