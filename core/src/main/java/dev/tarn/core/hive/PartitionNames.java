package dev.tarn.core.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.NotFoundException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A partition's name, such as {@code day=2030-01-02/region=eu}, which is also its folder's. */
public final class PartitionNames {
  /** What stands for null. */
  public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007f";
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  private PartitionNames() {}

  /** An empty value is null, as in Hive. */
  public static String of(List<String> keys, List<String> values) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < keys.size(); i++) {
      escape(HiveNames.fold(keys.get(i)), name.append(i == 0 ? "" : "/"));
      escape(values.get(i).isEmpty() ? NULL : values.get(i), name.append('='));
    }
    return name.toString();
  }

  /** The values in a name. Empty if it does not have exactly these keys, in this order. */
  public static Optional<List<String>> parse(List<String> keys, String name) {
    String[] parts = name.split("/", keys.size() + 1);
    if (parts.length != keys.size()) {
      return Optional.empty();
    }
    for (int i = 0; i < parts.length; i++) {
      int equals = parts[i].indexOf('=');
      if (equals < 0
          || equals == parts[i].length() - 1
          || !unescape(parts[i].substring(0, equals)).equalsIgnoreCase(keys.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(values(name));
  }

  /** The values in a name that {@link #of} made. */
  public static List<String> values(String name) {
    List<String> values = new ArrayList<>();
    for (int start = 0; start < name.length(); ) {
      int slash = name.indexOf('/', start);
      int end = slash < 0 ? name.length() : slash;
      values.add(unescape(name.substring(name.indexOf('=', start) + 1, end)));
      start = end + 1;
    }
    return values;
  }

  public static NotFoundException missing(Name table, String name) {
    return new NotFoundException(
        ObjectKind.PARTITION,
        null,
        "Table %s has no partition '%s'.".formatted(table.display(), name));
  }

  private static void escape(String text, StringBuilder to) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next < ' ' || ESCAPED.indexOf(next) >= 0) {
        to.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) next));
      } else {
        to.append(next);
      }
    }
  }

  private static String unescape(String text) {
    return text.indexOf('%') < 0
        ? text
        : ESCAPE
            .matcher(text)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(match.group(1), 16))));
  }
}
