package dev.tarn.engine.sql.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * SQL that remembers where each of its characters was typed, however it is cut and added to. So an
 * error in a query that Tarn has rewritten can point into the user's own.
 */
public final class QueryText {
  private static final int ADDED = -1;

  /** How much of a long line is shown on each side of an error. */
  private static final int SHOWN = 50;

  private final String typed;
  private final String sql;
  private final int[] origins;
  private @Nullable List<Token> tokens;

  /** Text to put in the place of some characters. */
  public record Edit(int start, int end, String text) {}

  private QueryText(String typed, String sql, int[] origins) {
    this.typed = typed;
    this.sql = sql;
    this.origins = origins;
  }

  /**
   * What a person has written. The spaces that come with text from a web page become plain ones,
   * and the schema {@code default} needs no quotes, though that is a keyword.
   */
  public static QueryText typed(String sql) {
    QueryText text = new QueryText(sql, sql, IntStream.range(0, sql.length()).toArray());
    List<Token> all = Token.all(sql);
    List<Edit> edits = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Token token = all.get(i);
      if (token.kind() == Token.Kind.BLANK && token.text().chars().anyMatch(each -> each > 127)) {
        edits.add(new Edit(token.start(), token.end(), " "));
      } else if (token.is("default") && i + 1 < all.size() && all.get(i + 1).is(".")) {
        edits.add(new Edit(token.start(), token.end(), '"' + token.text() + '"'));
      }
    }
    return text.edited(edits);
  }

  /** Puts together pieces of one typed text, and strings that nobody typed. */
  public static QueryText join(Object... pieces) {
    String typed = "";
    StringBuilder sql = new StringBuilder();
    IntStream.Builder origins = IntStream.builder();
    for (Object piece : pieces) {
      String text = piece.toString();
      sql.append(text);
      if (piece instanceof QueryText part && !part.typed.isEmpty()) {
        typed = part.typed;
        Arrays.stream(part.origins).forEach(origins);
      } else {
        text.chars().forEach(each -> origins.add(ADDED));
      }
    }
    return new QueryText(typed, sql.toString(), origins.build().toArray());
  }

  /** Its tokens, without the blanks. */
  public List<Token> tokens() {
    if (tokens == null) {
      tokens = Token.all(sql).stream().filter(token -> token.kind() != Token.Kind.BLANK).toList();
    }
    return tokens;
  }

  /** The statements between its semicolons, without the blanks around them. None is empty. */
  public List<QueryText> statements() {
    List<QueryText> statements = new ArrayList<>();
    int first = 0;
    for (int i = 0; i <= tokens().size(); i++) {
      if (i == tokens().size() || tokens().get(i).is(";")) {
        if (i > first) {
          statements.add(between(first, i));
        }
        first = i + 1;
      }
    }
    return statements;
  }

  /** The text of the tokens from {@code first} up to, but without, {@code end}. */
  public QueryText between(int first, int end) {
    return first >= end
        ? slice(0, 0)
        : slice(tokens().get(first).start(), tokens().get(end - 1).end());
  }

  /** The index of the token that closes the parenthesis which one opens; the count if none does. */
  public int closing(int opening) {
    int depth = 0;
    for (int i = opening; i < tokens().size(); i++) {
      depth += tokens().get(i).is("(") ? 1 : tokens().get(i).is(")") ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    return tokens().size();
  }

  /** Whether the tokens from an index on are these keywords or signs. */
  public boolean has(int index, String... words) {
    return index >= 0
        && index + words.length <= tokens().size()
        && IntStream.range(0, words.length).allMatch(i -> tokens().get(index + i).is(words[i]));
  }

  /** The parts of the dotted name that begins at a token. None if no name does. */
  public List<String> nameAt(int first) {
    List<String> parts = new ArrayList<>();
    for (int i = first; i < tokens().size() && (i == first || has(i - 1, ".")); i += 2) {
      Token part = tokens().get(i);
      if (part.kind() != Token.Kind.WORD && part.kind() != Token.Kind.QUOTED) {
        break;
      }
      parts.add(part.unquoted());
    }
    return parts;
  }

  /** A statement as it was typed, behind blanks that keep it at its line and column. */
  public String inPlace() {
    int start = origins[0];
    int line = typed.lastIndexOf('\n', start) + 1;
    return "\n".repeat(lineOf(start) - 1)
        + " ".repeat(typed.codePointCount(line, start))
        + typed.substring(start, origins[origins.length - 1] + 1);
  }

  private int lineOf(int origin) {
    return (int) typed.chars().limit(origin).filter(each -> each == '\n').count() + 1;
  }

  /** The text after edits that do not overlap. New text counts as typed where the old began. */
  public QueryText edited(List<Edit> edits) {
    List<Object> pieces = new ArrayList<>();
    int done = 0;
    for (Edit edit : edits.stream().sorted(Comparator.comparingInt(Edit::start)).toList()) {
      int[] places = new int[edit.text().length()];
      Arrays.fill(places, origins[edit.start()]);
      pieces.add(slice(done, edit.start()));
      pieces.add(new QueryText(typed, edit.text(), places));
      done = edit.end();
    }
    pieces.add(slice(done, sql.length()));
    return join(pieces.toArray());
  }

  /** The index of the character at one of DuckDB's positions, which count bytes. */
  public int indexOfByte(long position) {
    byte[] bytes = sql.getBytes(UTF_8);
    return new String(bytes, 0, (int) Math.min(position, bytes.length), UTF_8).length();
  }

  /** A message, with the line and column at which a character was typed, and that line. */
  public String pointAt(int index, String message) {
    if (typed.isEmpty() || sql.isEmpty() || (index < sql.length() && origins[index] == ADDED)) {
      return message;
    }
    int at = index < sql.length() ? origins[index] : Arrays.stream(origins).max().orElse(0) + 1;
    int start = typed.lastIndexOf('\n', at - 1) + 1;
    String before = typed.substring(start, at);
    String after = typed.substring(at).lines().findFirst().orElse("");
    String left =
        before.length() > SHOWN ? "…" + before.substring(before.length() - SHOWN) : before;
    String right = after.length() > SHOWN ? after.substring(0, SHOWN) + "…" : after;
    return "Line %s, column %s: %s\n  %s\n  %s^"
        .formatted(
            lineOf(start),
            before.codePointCount(0, before.length()) + 1,
            message,
            (left + right).replace('\t', ' '),
            " ".repeat(left.codePointCount(0, left.length())));
  }

  private QueryText slice(int start, int end) {
    return new QueryText(typed, sql.substring(start, end), Arrays.copyOfRange(origins, start, end));
  }

  @Override
  public String toString() {
    return sql;
  }
}
