package dev.tarn.providers.jdbc;

import static java.util.stream.Collectors.joining;

import dev.tarn.formats.table.Filter;
import java.util.List;

/** Some SQL, and the values of its parameters. */
public record Clause(String sql, List<Object> arguments) {
  /** The condition that is not worth sending. */
  public static final Clause TRUE = new Clause("TRUE", List.of());

  private static final Clause FALSE = new Clause("FALSE", List.of());

  /** Well below what any driver takes. */
  private static final int MOST_ARGUMENTS = 10_000;

  public static Clause isNull(String operand, boolean wanted) {
    return new Clause(operand + (wanted ? " IS NULL" : " IS NOT NULL"), List.of());
  }

  /** {@code parameter} has one question mark, which stands for {@code value}. */
  public static Clause compare(
      String operand, Filter.Operator operator, String parameter, Object value) {
    String sign =
        switch (operator) {
          case LESS -> "<";
          case AT_MOST -> "<=";
          case EQUAL -> "=";
          case AT_LEAST -> ">=";
          case GREATER -> ">";
        };
    return new Clause(operand + " " + sign + " " + parameter, List.of(value));
  }

  /**
   * Whether a text can be compared by the column's own collation, and so by its index. Equal bytes
   * are equal in every collation, and every encoding has these characters.
   */
  public static boolean isPlainEquality(Filter.Operator operator, String text) {
    return operator == Filter.Operator.EQUAL
        && text.chars().allMatch(next -> next > 0 && next < 128);
  }

  static Clause and(List<Clause> parts) {
    List<Clause> kept = parts.stream().filter(part -> !part.equals(TRUE)).toList();
    return kept.isEmpty() ? TRUE : join(kept, " AND ");
  }

  static Clause or(List<Clause> parts) {
    if (parts.isEmpty()) {
      return FALSE;
    }
    return parts.contains(TRUE) ? TRUE : join(parts, " OR ");
  }

  private static Clause join(List<Clause> parts, String word) {
    List<Object> arguments = parts.stream().flatMap(part -> part.arguments().stream()).toList();
    if (arguments.size() > MOST_ARGUMENTS) {
      return TRUE;
    }
    return parts.size() == 1
        ? parts.get(0)
        : new Clause(parts.stream().map(Clause::sql).collect(joining(word, "(", ")")), arguments);
  }

  @Override
  public String toString() {
    return arguments.isEmpty() ? sql : sql + " with " + arguments;
  }
}
