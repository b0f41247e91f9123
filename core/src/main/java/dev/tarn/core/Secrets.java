package dev.tarn.core;

import dev.tarn.api.Change;
import dev.tarn.api.PropertyMaps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells which of a catalog's properties can be written but never read. */
final class Secrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(password|passwd|secret|token|credential|(secret|access|account|private|api)[._-]?key)$",
          Pattern.CASE_INSENSITIVE);

  private Secrets() {}

  static Map<String, String> hidden(Map<String, String> properties) {
    return select(properties, true);
  }

  static Map<String, String> visible(Map<String, String> properties) {
    return select(properties, false);
  }

  /** The secrets after some changes. Replacing all properties keeps those that it leaves out. */
  static Map<String, String> apply(Map<String, String> secrets, List<Change> changes) {
    Map<String, String> result = new HashMap<>(secrets);
    for (Change change : changes) {
      if (change instanceof Change.SetProperty set) {
        result.put(set.property(), set.value());
      } else if (change instanceof Change.RemoveProperty remove) {
        result.remove(remove.property());
      } else if (change instanceof Change.ReplaceProperties replace) {
        result.putAll(replace.properties());
      }
    }
    return hidden(result);
  }

  private static Map<String, String> select(Map<String, String> properties, boolean secret) {
    Map<String, String> selected = new HashMap<>(properties);
    selected.keySet().removeIf(name -> SECRET_NAME.matcher(name).find() != secret);
    return PropertyMaps.copyOf(selected);
  }
}
