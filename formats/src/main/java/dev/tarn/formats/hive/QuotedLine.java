package dev.tarn.formats.hive;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A line of Hive's {@code OpenCSVSerde}. A field never goes on to the next line. */
final class QuotedLine implements TextFiles.Line {
  private final List<Column> columns;
  private final char separator;
  private final char quote;
  private final char escape;

  QuotedLine(Map<String, String> options, List<Column> columns) {
    this.columns = columns;
    this.separator = first(options.get("separatorChar"), ',');
    this.quote = first(options.get("quoteChar"), '"');
    // Hive writes with a double quote as the escape unless told otherwise, but reads with a
    // backslash.
    char given = first(options.get("escapeChar"), '"');
    this.escape = given == '"' ? '\\' : given;
  }

  private static char first(@Nullable String text, char usual) {
    return text == null || text.isEmpty() ? usual : text.charAt(0);
  }

  @Override
  public Row read(String text, List<Integer> positions, TextValues values) {
    List<String> fields = text.isEmpty() ? List.of() : fields(text);
    return Row.of(
        positions.stream()
            .map(
                i -> i < fields.size() ? values.orNull(columns.get(i).type(), fields.get(i)) : null)
            .toArray());
  }

  private List<String> fields(String text) {
    List<String> fields = new ArrayList<>();
    StringBuilder field = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      int after = i + 1 < text.length() ? text.charAt(i + 1) : separator;
      if (next == quote && after == quote && (quoted || !field.isEmpty())) {
        field.append(text.charAt(++i));
      } else if (next == quote) {
        if (!quoted && field.toString().isBlank()) {
          field.setLength(0);
        } else if (after != separator) {
          field.append(next);
        }
        quoted = !quoted;
      } else if (next == escape) {
        if (after == quote || after == escape) {
          field.append(text.charAt(++i));
        }
      } else if (next == separator && !quoted) {
        fields.add(field.toString());
        field.setLength(0);
      } else {
        field.append(next);
      }
    }
    if (quoted) {
      throw new InvalidArgumentException("ends inside quotes");
    }
    fields.add(field.toString());
    return fields;
  }
}
