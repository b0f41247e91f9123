package dev.tarn.engine.input;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells which names mean the same column, as {@code Order ID} and {@code order_id} do. */
public final class FieldNames {
  private static final Pattern GAPS = Pattern.compile("[\\s\\p{Z}\\p{Cf}_-]");

  private FieldNames() {}

  /** What is left of a name without its case and the gaps between its words. */
  static String key(String name) {
    return GAPS.matcher(folded(name)).replaceAll("");
  }

  static Set<String> keys(List<String> names) {
    return names.stream().map(FieldNames::key).collect(Collectors.toSet());
  }

  /** A name as a column has it. A spreadsheet wraps a long one with a line break. */
  public static String tidy(String name) {
    return name.strip().replaceAll("\\s*\\R\\s*", " ");
  }

  /** The names, with {@code _2}, {@code _3} and so on after those that repeat, in any case. */
  static List<String> distinct(List<String> names) {
    Set<String> taken = new HashSet<>(keys(names));
    Map<String, Integer> counts = new HashMap<>();
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      String same = tidy(name).toLowerCase(Locale.ROOT);
      String chosen = name;
      if (counts.putIfAbsent(same, 1) != null) {
        do {
          chosen = tidy(name) + "_" + counts.merge(same, 1, Integer::sum);
        } while (!taken.add(key(chosen)));
      }
      distinct.add(chosen);
    }
    return distinct;
  }

  private static String folded(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
  }

  /** The index of the one name that is most like {@code name}, or -1 if none or several are. */
  public static int indexOf(String name, List<String> names) {
    for (UnaryOperator<String> form :
        List.<UnaryOperator<String>>of(exact -> exact, FieldNames::folded, FieldNames::key)) {
      String wanted = form.apply(name);
      int[] found =
          IntStream.range(0, names.size())
              .filter(index -> form.apply(names.get(index)).equals(wanted))
              .toArray();
      if (found.length > 0) {
        return found.length == 1 ? found[0] : -1;
      }
    }
    return -1;
  }
}
