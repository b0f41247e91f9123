package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The changes to a log's configuration that take a table from some properties to others.
 *
 * @param set without column mapping, which has to change along with the schema
 * @param startsMapping whether column mapping is asked for
 */
record PropertyEdits(Map<String, String> set, Set<String> removed, boolean startsMapping) {
  private static final String MAPPING = "delta.columnmapping.";

  /** Readers need these to make sense of the files and commits that are there. */
  private static final List<String> PERMANENT =
      List.of(
          MAPPING,
          "delta.enablerowtracking",
          "delta.rowtracking.",
          "delta.enableincommittimestamps",
          "delta.incommittimestamp",
          "delta.enableiceberg",
          "delta.universalformat.");

  static PropertyEdits between(
      Map<String, String> before, Map<String, String> after, Map<String, String> logged) {
    Set<String> removed = new HashSet<>(logged.keySet());
    removed.removeAll(after.keySet());
    for (String key : removed) {
      if (PERMANENT.stream().anyMatch(Columns.fold(key)::startsWith)) {
        throw new InvalidArgumentException(
            "property %s cannot be removed, as readers of its files rely on it".formatted(key));
      }
    }
    Map<String, String> set = new HashMap<>();
    boolean startsMapping = false;
    for (Map.Entry<String, String> property : after.entrySet()) {
      String key = property.getKey();
      String value = property.getValue();
      if (value.equals(before.get(key))) {
        continue;
      }
      if (Columns.fold(key).startsWith(MAPPING)) {
        requireMappingStart(key, value, ColumnMapping.of(logged));
        startsMapping = value.equalsIgnoreCase("name");
      } else {
        NewLog.checkProperty(key, value);
        set.put(key, value);
      }
    }
    return new PropertyEdits(set, removed, startsMapping);
  }

  private static void requireMappingStart(String key, String value, ColumnMapping current) {
    boolean allowed =
        key.equals(ColumnMapping.MODE)
            && (value.equalsIgnoreCase(current.name())
                || (current == ColumnMapping.NONE && value.equalsIgnoreCase("name")));
    if (!allowed) {
      throw new InvalidArgumentException(
          "property %s cannot be '%s': its files would no longer read. Only %s can change, from none to name"
              .formatted(key, value, ColumnMapping.MODE));
    }
  }
}
