package dev.tarn.engine.change;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.engine.sql.text.QueryText;
import dev.tarn.engine.sql.text.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Cuts a statement at the keywords that stand outside all brackets and CASE expressions. DuckDB has
 * checked its syntax, and the pieces go back to DuckDB.
 */
final class Cursor {
  private final QueryText text;
  private int at;

  Cursor(QueryText text) {
    this.text = text;
  }

  boolean isAtEnd() {
    return at == text.tokens().size();
  }

  boolean sees(String... words) {
    return text.has(at, words);
  }

  /** Passes these words if they come next. */
  boolean accept(String... words) {
    boolean seen = sees(words);
    at += seen ? words.length : 0;
    return seen;
  }

  void expect(String... words) {
    if (!accept(words)) {
      throw new UnsupportedException(
          point("Tarn expects %s here.".formatted(String.join(" ", words))));
    }
  }

  void expectEnd() {
    if (!isAtEnd()) {
      throw new UnsupportedException(point("Tarn expects the statement to end here."));
    }
  }

  /** The parts of the dotted name that comes next. */
  List<String> name() {
    List<String> parts = text.nameAt(at);
    if (parts.isEmpty()) {
      throw new InvalidArgumentException(point("A name is expected here."));
    }
    at += 2 * parts.size() - 1;
    return parts;
  }

  /** What comes before the first of these phrases, or else all the rest. */
  QueryText until(String... phrases) {
    List<String[]> stops = Stream.of(phrases).map(phrase -> phrase.split(" ", -1)).toList();
    int first = at;
    int brackets = 0;
    int cases = 0;
    for (; !isAtEnd(); at++) {
      boolean counts = brackets == 0 && !isName();
      if (counts && cases == 0 && stops.stream().anyMatch(this::sees)) {
        break;
      }
      Token token = text.tokens().get(at);
      if (token.kind() == Token.Kind.SIGN) {
        brackets += "([{".contains(token.text()) ? 1 : ")]}".contains(token.text()) ? -1 : 0;
      } else if (counts) {
        cases += token.is("CASE") ? 1 : token.is("END") && cases > 0 ? -1 : 0;
      }
    }
    return text.between(first, at);
  }

  /** Moves to the first of these phrases, if there is one. */
  boolean finds(String... phrases) {
    int first = at;
    var unused = until(phrases);
    boolean found = !isAtEnd();
    at = found ? at : first;
    return found;
  }

  QueryText rest() {
    int first = at;
    at = text.tokens().size();
    return text.between(first, at);
  }

  /** What is between the commas of the rest. */
  List<QueryText> items() {
    List<QueryText> items = new ArrayList<>();
    while (!isAtEnd()) {
      items.add(until(","));
      accept(",");
    }
    return items;
  }

  /** The items in the parentheses that come next. */
  List<QueryText> list() {
    int end = text.closing(at);
    expect("(");
    List<QueryText> items = new Cursor(text.between(at, end)).items();
    at = end + 1;
    return items;
  }

  /** The parentheses that come next, with what is in them. */
  QueryText group() {
    int first = at;
    at = Math.min(text.closing(at) + 1, text.tokens().size());
    return text.between(first, at);
  }

  /** Whether all the rest is one pair of parentheses. */
  boolean seesOnlyList() {
    return sees("(") && text.closing(at) == text.tokens().size() - 1;
  }

  /** Whether names in parentheses come next, as opposed to a query. */
  boolean seesNames() {
    return sees("(") && (text.has(at + 2, ",") || text.has(at + 2, ")"));
  }

  /** A message with the cursor's place. */
  String point(String message) {
    return place().apply(message);
  }

  /** The same for a message that is known only after the cursor has moved on. */
  UnaryOperator<String> place() {
    int index = isAtEnd() ? text.toString().length() : text.tokens().get(at).start();
    return message -> text.pointAt(index, message);
  }

  /** Pieces with a separator between them. */
  static QueryText join(String separator, List<?> pieces) {
    return QueryText.join(
        pieces.stream().flatMap(piece -> Stream.of(separator, piece)).skip(1).toArray());
  }

  /** As in {@code t.end}, {@code AS end}, and the operator {@code IS DISTINCT FROM}. */
  private boolean isName() {
    if (text.tokens().get(at).kind() != Token.Kind.WORD) {
      return false;
    }
    boolean afterNumber = at > 1 && text.tokens().get(at - 2).text().matches("\\d+");
    return (text.has(at - 1, ".") && !afterNumber)
        || text.has(at - 1, "AS")
        || text.has(at - 1, "DISTINCT", "FROM");
  }
}
