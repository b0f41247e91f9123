package dev.tarn.formats.hive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A line of Hive's {@code LazySimpleSerDe}, which has a separator for each level of nesting. */
final class DelimitedLine implements TextFiles.Line {
  private static final String DEEPER_SEPARATORS =
      "\4\5\6\7\10\13\16\17\20\21\22\23\24\25\26\27\30\31\32\34\35\36\37";
  private static final int NO_ESCAPE = -1;

  private final List<Column> columns;
  private final String separators;
  private final String nothing;
  private final int escape;
  private final boolean escapesLineEnds;
  private final boolean lastTakesRest;

  DelimitedLine(Map<String, String> options, List<Column> columns) {
    this.columns = columns;
    this.separators =
        ""
            + character(options, '\1', "field.delim", "serialization.format")
            // Hive misspelled this one until its version 3.
            + character(options, '\2', "collection.delim", "colelction.delim")
            + character(options, '\3', "mapkey.delim")
            + DEEPER_SEPARATORS;
    this.nothing = options.getOrDefault("serialization.null.format", "\\N");
    this.escape =
        options.containsKey("escape.delim") ? character(options, '\\', "escape.delim") : NO_ESCAPE;
    this.escapesLineEnds = Boolean.parseBoolean(options.get("serialization.escape.crlf"));
    this.lastTakesRest = Boolean.parseBoolean(options.get("serialization.last.column.takes.rest"));
  }

  /** Hive takes a number for a byte, and any other text for its first character. */
  private static char character(Map<String, String> options, char usual, String... names) {
    for (String name : names) {
      String text = options.getOrDefault(name, "");
      if (!text.isEmpty()) {
        boolean isByte =
            text.matches("-?\\d{1,3}") && Integer.parseInt(text) == (byte) Integer.parseInt(text);
        char found = isByte ? (char) (Integer.parseInt(text) & 0xFF) : text.charAt(0);
        if (found > 127 && !TextFiles.charset(options).equals(ISO_8859_1)) {
          throw new UnsupportedException(
              "its %s is not in ASCII, which Tarn reads only if its serialization.encoding is ISO-8859-1"
                  .formatted(name));
        }
        return found;
      }
    }
    return usual;
  }

  @Override
  public Row read(String text, List<Integer> positions, TextValues values) {
    List<String> fields = split(text, 0, lastTakesRest ? columns.size() : columns.size() + 1);
    @Nullable Object[] row = new Object[positions.size()];
    for (int i = 0; i < row.length; i++) {
      int position = positions.get(i);
      row[i] =
          position < fields.size()
              ? value(columns.get(position).type(), fields.get(position), 1, values)
              : null;
    }
    return Row.of(row);
  }

  private @Nullable Object value(Type type, String text, int level, TextValues values) {
    if (text.equals(nothing)) {
      return null;
    }
    if (type instanceof Type.Struct struct) {
      int size = struct.fields().size();
      List<String> parts = split(text, level, lastTakesRest ? size : size + 1);
      @Nullable Object[] fields = new Object[size];
      for (int i = 0; i < Math.min(size, parts.size()); i++) {
        fields[i] = value(struct.fields().get(i).type(), parts.get(i), level + 1, values);
      }
      return Row.of(fields);
    }
    if (type instanceof Type.ArrayOf array) {
      return items(text, level).stream()
          .map(item -> value(array.element(), item, level + 1, values))
          .toList();
    }
    if (type instanceof Type.MapOf map) {
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (String item : items(text, level)) {
        List<String> pair = split(item, level + 1, 2);
        Object key = value(map.key(), pair.get(0), level + 2, values);
        if (key != null && !entries.containsKey(key)) {
          entries.put(
              key, pair.size() < 2 ? null : value(map.value(), pair.get(1), level + 2, values));
        }
      }
      return entries;
    }
    return values.orNull(type, unescape(text));
  }

  private List<String> items(String text, int level) {
    return text.isEmpty() ? List.of() : split(text, level, Integer.MAX_VALUE);
  }

  private List<String> split(String text, int level, int most) {
    if (level >= separators.length()) {
      throw new UnsupportedException("its types nest deeper than delimited text can");
    }
    char separator = separators.charAt(level);
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < text.length() && parts.size() < most - 1; i++) {
      if (text.charAt(i) == separator) {
        parts.add(text.substring(start, i));
        start = i + 1;
      } else if (text.charAt(i) == escape) {
        i++;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  private String unescape(String text) {
    if (escape == NO_ESCAPE || text.indexOf(escape) < 0) {
      return text;
    }
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == escape && i + 1 < text.length()) {
        next = text.charAt(++i);
        if (escapesLineEnds && (next == 'n' || next == 'r')) {
          next = next == 'n' ? '\n' : '\r';
        }
      }
      plain.append(next);
    }
    return plain.toString();
  }
}
