package dev.tarn.engine.sql.text;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A word, a quoted text or a sign in SQL. It says nothing of grammar, which is DuckDB's. */
public record Token(Kind kind, String text, int start) {
  private static final Pattern NEXT =
      Pattern.compile(
          """
          (?<BLANK> [\\s\\p{Z}\\u200b\\u2060\\ufeff]++ | --[^\\r\\n]*+ | /\\* )
          | (?<STRING> [eE]'(?:[^'\\\\]++|\\\\.|'')*+' | '(?:[^']++|'')*+'
              | (?<tag>\\$(?:[\\p{L}_]\\w*+)?\\$) .*? \\k<tag> )
          | (?<QUOTED> "(?:[^"]++|"")*+" | `(?:[^`]++|``)*+` )
          | (?<UNCLOSED> (?: [eE]?' | " | ` | \\$(?:[\\p{L}_]\\w*+)?\\$ ) .* )
          | (?<WORD> (?: [\\w$] | [^\\p{ASCII}\\p{Z}\\u200b\\u2060\\ufeff] )++ )
          | (?<SIGN> . )
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

  /** What a token is. */
  public enum Kind {
    /** Spaces, or a comment. */
    BLANK,
    STRING,
    /** A name in double quotes or backticks. */
    QUOTED,
    /** The rest of a text in which a quote or a comment does not end. */
    UNCLOSED,
    /** A keyword, a name or a number. */
    WORD,
    SIGN
  }

  /** All of a text, blanks included. */
  static List<Token> all(String sql) {
    List<Token> tokens = new ArrayList<>();
    Kind[] kinds = Kind.values();
    Matcher next = NEXT.matcher(sql);
    for (int at = 0; next.find(at); at = tokens.get(tokens.size() - 1).end()) {
      int kind = 0;
      while (next.start(kinds[kind].name()) < 0) {
        kind++;
      }
      tokens.add(
          next.group().equals("/*") ? comment(sql, at) : new Token(kinds[kind], next.group(), at));
    }
    return tokens;
  }

  /** Comments nest. */
  private static Token comment(String sql, int start) {
    int depth = 0;
    for (Matcher mark = COMMENT_MARK.matcher(sql).region(start, sql.length()); mark.find(); ) {
      depth += mark.group().equals("/*") ? 1 : -1;
      if (depth == 0) {
        return new Token(Kind.BLANK, sql.substring(start, mark.end()), start);
      }
    }
    return new Token(Kind.UNCLOSED, sql.substring(start), start);
  }

  public int end() {
    return start + text.length();
  }

  /** Whether it is this keyword, in either case, or this sign. */
  public boolean is(String word) {
    return Ascii.equalsIgnoreCase(text, word);
  }

  /** The name or the plain string that it spells. */
  public String unquoted() {
    String quote = text.substring(0, 1);
    return kind == Kind.QUOTED || (kind == Kind.STRING && quote.equals("'"))
        ? text.substring(1, text.length() - 1).replace(quote + quote, quote)
        : text;
  }
}
