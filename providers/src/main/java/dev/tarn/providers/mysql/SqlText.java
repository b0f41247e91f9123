package dev.tarn.providers.mysql;

import dev.tarn.api.Name;
import java.util.ArrayList;
import java.util.List;

/** Names and texts in MySQL's SQL, and the way back from what the server prints. */
final class SqlText {
  private static final String ESCAPES = "0nrtbZ";
  private static final String ESCAPED = "\0\n\r\t\b\032";

  private SqlText() {}

  static String name(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  /** A table's or a view's name with its database. */
  static String relation(Name name) {
    return name(name.parent().last()) + "." + name(name.last());
  }

  static String text(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
  }

  /** Undoes {@link #name} or {@link #text}. */
  static String unquote(String quoted) {
    char quote = quoted.charAt(0);
    StringBuilder text = new StringBuilder();
    for (int i = 1; i < quoted.length() - 1; i++) {
      char next = quoted.charAt(i);
      if (next == quote) {
        i++;
      } else if (next == '\\' && quote == '\'') {
        next = quoted.charAt(++i);
        next = ESCAPES.indexOf(next) < 0 ? next : ESCAPED.charAt(ESCAPES.indexOf(next));
      }
      text.append(next);
    }
    return text.toString();
  }

  /** Splits at the separators that are in neither quotes nor brackets. */
  static List<String> split(String sql, char separator) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    char quote = 0;
    for (int i = 0; i < sql.length(); i++) {
      char next = sql.charAt(i);
      if (quote == '\'' && next == '\\') {
        i++;
      } else if (quote != 0) {
        quote = next == quote ? 0 : quote;
      } else if (next == '\'' || next == '`') {
        quote = next;
      } else if (next == '(' || next == ')') {
        depth += next == '(' ? 1 : -1;
      } else if (next == separator && depth == 0) {
        parts.add(sql.substring(start, i).strip());
        start = i + 1;
      }
    }
    parts.add(sql.substring(start).strip());
    parts.removeIf(String::isEmpty);
    return parts;
  }
}
