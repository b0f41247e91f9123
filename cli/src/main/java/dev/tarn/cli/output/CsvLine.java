package dev.tarn.cli.output;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes CSV in which a null is an empty field, and an empty text is {@code ""}. */
final class CsvLine {
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private CsvLine() {}

  static String of(List<? extends @Nullable String> fields) {
    return of(fields, ',');
  }

  static String of(List<? extends @Nullable String> fields, char delimiter) {
    // A lone field shows no delimiter, so a reader might take any of the usual ones in it for that.
    String delimiters = fields.size() == 1 ? ",;\t|" : String.valueOf(delimiter);
    StringJoiner line = new StringJoiner(String.valueOf(delimiter));
    for (String field : fields) {
      if (field == null) {
        line.add("");
      } else {
        line.add(needsQuotes(field, delimiters) ? '"' + field.replace("\"", "\"\"") + '"' : field);
      }
    }
    return line.toString();
  }

  private static boolean needsQuotes(String field, String delimiters) {
    for (int i = 0; i < field.length(); i++) {
      char next = field.charAt(i);
      if (next == '"'
          || next == '\n'
          || next == '\r'
          || next == BYTE_ORDER_MARK
          || delimiters.indexOf(next) >= 0) {
        return true;
      }
    }
    // Many readers trim fields that are not quoted.
    return field.isEmpty() || field.strip().length() != field.length();
  }
}
