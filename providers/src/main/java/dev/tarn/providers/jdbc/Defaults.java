package dev.tarn.providers.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Columns' default values, to and from SQL. */
public final class Defaults {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)(current_(?:timestamp|date|time|user)|localtime(?:stamp)?)(?:\\((\\d?)\\))?");
  private static final Pattern BARE_CALL = Pattern.compile("([A-Za-z_]\\w*)\\((\\d?)\\)");

  private Defaults() {}

  /**
   * A default that is not a quoted text: a number, a call with nothing but a precision, or else
   * text.
   */
  public static Expression read(String sql, Type type) {
    if (NUMBER.matcher(sql).matches() || sql.matches("(?i)true|false")) {
      return new Expression.Literal(type, sql);
    }
    for (Pattern pattern : List.of(CLOCK, BARE_CALL)) {
      Matcher call = pattern.matcher(sql);
      if (call.matches()) {
        String precision = requireNonNullElse(call.group(2), "");
        return new Expression.Call(
            call.group(1).toLowerCase(Locale.ROOT),
            precision.isEmpty() ? List.of() : List.of(new Expression.Literal(Type.INT, precision)));
      }
    }
    return new Expression.Unparsed(sql);
  }

  /** The SQL of a default, which cannot reach beyond its place in a statement. */
  public static String write(Expression value, String column, UnaryOperator<String> quote) {
    if (value instanceof Expression.Literal literal) {
      String text = literal.value();
      if (text == null) {
        return "NULL";
      }
      boolean bare =
          literal.type().equals(Type.BOOLEAN)
              ? text.matches("(?i)true|false")
              : isNumeric(literal.type()) && NUMBER.matcher(text).matches();
      return bare ? text : quote.apply(text);
    }
    if (value instanceof Expression.Call call && call.function().matches("[A-Za-z_]\\w*")) {
      String arguments =
          call.arguments().stream()
              .map(each -> write(each, column, quote))
              .collect(Collectors.joining(", ", "(", ")"));
      return CLOCK.matcher(call.function()).matches()
          ? call.function() + (call.arguments().isEmpty() ? "" : arguments)
          : "(" + call.function() + arguments + ")";
    }
    if (value instanceof Expression.Unparsed unparsed && isOneExpression(unparsed.text())) {
      return CLOCK.matcher(unparsed.text()).matches()
          ? unparsed.text()
          : "(" + unparsed.text() + ")";
    }
    throw new InvalidArgumentException(
        "The default of the column '%s' must be a constant, a call, or one SQL expression without comments, semicolons or backslashes."
            .formatted(column));
  }

  private static boolean isNumeric(Type type) {
    return type.kind().name().matches("(UNSIGNED_)?(BYTE|SHORT|INT|LONG)|FLOAT|DOUBLE|DECIMAL");
  }

  /** Only single quotes may quote, so that both databases see the same brackets as this does. */
  private static boolean isOneExpression(String sql) {
    int depth = 0;
    boolean quoted = false;
    for (int i = 0; i < sql.length() && depth >= 0; i++) {
      char next = sql.charAt(i);
      if (next == '\\'
          || (!quoted
              && (";#$\"`{}".indexOf(next) >= 0
                  || sql.startsWith("--", i)
                  || sql.startsWith("/*", i)))) {
        return false;
      }
      if (next == '\'') {
        quoted = !quoted;
      } else if (!quoted && (next == '(' || next == ')')) {
        depth += next == '(' ? 1 : -1;
      }
    }
    return depth == 0 && !quoted && !sql.isBlank();
  }
}
