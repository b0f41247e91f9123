package dev.tarn.engine.ddl;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A place in SQL text, from which words, names and symbols are taken. White space is skipped. */
final class SqlText {
  private static final int MAX_DIGITS = 9;

  private final String text;
  private int position;

  private SqlText(String text) {
    this.text = text;
  }

  /** Applies a rule, which must take all of the text. */
  static <T> T read(String text, Function<SqlText, T> rule) {
    SqlText sql = new SqlText(text);
    T result = rule.apply(sql);
    if (!sql.atEnd()) {
      throw sql.expected("a comma");
    }
    return result;
  }

  /** Takes one or more items, separated by commas. */
  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(','));
    return items;
  }

  /** Takes names joined by dots, which lead to a nested field. */
  List<String> path() {
    List<String> path = new ArrayList<>();
    do {
      path.add(name());
    } while (accept('.'));
    return path;
  }

  /** Takes all that is left, as it is. */
  String rest() {
    String rest = text.substring(position);
    position = text.length();
    return rest;
  }

  /** Where the next token starts. */
  int position() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    return position;
  }

  boolean atEnd() {
    return position() == text.length();
  }

  boolean sees(char symbol) {
    return !atEnd() && text.charAt(position) == symbol;
  }

  boolean accept(char symbol) {
    boolean found = sees(symbol);
    if (found) {
      position++;
    }
    return found;
  }

  /** Takes all of the keywords, in any case, or none. */
  boolean accept(String... keywords) {
    int start = position;
    for (String keyword : keywords) {
      if (!word().equalsIgnoreCase(keyword)) {
        position = start;
        return false;
      }
    }
    return true;
  }

  void expect(char symbol) {
    if (!accept(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  /** Takes a run of letters, digits and underscores, which may be empty. */
  String word() {
    int start = position();
    position = endOfWord();
    return text.substring(start, position);
  }

  boolean seesNumber() {
    int start = position();
    return endOfWord() > start
        && text.substring(start, endOfWord())
            .chars()
            .allMatch(digit -> digit >= '0' && digit <= '9');
  }

  int number() {
    int start = position();
    String digits = text.substring(start, endOfWord());
    if (!seesNumber()) {
      throw expected("a number");
    }
    if (digits.length() > MAX_DIGITS) {
      throw errorAt(start, digits + " is too large.");
    }
    return Integer.parseInt(word());
  }

  /** Takes a word, or any text in backticks or double quotes. */
  String name() {
    int start = position();
    String name = sees('`') || sees('"') ? quoted() : word();
    if (name.isEmpty()) {
      throw position == start ? expected("a name") : errorAt(start, "A name must not be empty.");
    }
    return name;
  }

  String string() {
    if (!sees('\'') && !sees('"')) {
      throw expected("text in single quotes");
    }
    return quoted();
  }

  /** Inside quotes, the quote itself is doubled. */
  private String quoted() {
    int start = position;
    char quote = text.charAt(position++);
    StringBuilder content = new StringBuilder();
    while (true) {
      int end = text.indexOf(quote, position);
      if (end < 0) {
        throw errorAt(start, "This " + quote + " is never closed.");
      }
      content.append(text, position, end);
      position = end + 1;
      if (position == text.length() || text.charAt(position) != quote) {
        return content.toString();
      }
      content.append(text.charAt(position++));
    }
  }

  private int endOfWord() {
    int end = position;
    while (end < text.length() && isWordPart(text.codePointAt(end))) {
      end = text.offsetByCodePoints(end, 1);
    }
    return end;
  }

  private static boolean isWordPart(int codePoint) {
    return Character.isUnicodeIdentifierPart(codePoint)
        && !Character.isIdentifierIgnorable(codePoint);
  }

  InvalidArgumentException expected(String what) {
    if (atEnd()) {
      return errorAt(position, "Expected %s, but the text ends.".formatted(what));
    }
    int end = Math.max(endOfWord(), text.offsetByCodePoints(position, 1));
    return errorAt(
        position, "Expected %s, but found '%s'.".formatted(what, text.substring(position, end)));
  }

  InvalidArgumentException errorAt(int index, String problem) {
    return new InvalidArgumentException(
        "At position %s: %s".formatted(text.codePointCount(0, index) + 1, problem));
  }
}
