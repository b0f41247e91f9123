package dev.tarn.server.protocol.ui;

import dev.tarn.api.Change;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Properties as lines of {@code name=value}. */
final class PropertyText {
  private PropertyText() {}

  /** Leaves out those that would not be read back as they are. */
  static String write(Map<String, String> properties) {
    return properties.entrySet().stream()
        .filter(PropertyText::fitsALine)
        .map(property -> property.getKey() + "=" + property.getValue())
        .collect(Collectors.joining("\n"));
  }

  static Map<String, String> read(String text) {
    Map<String, String> properties = new LinkedHashMap<>();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String[] pair = lines.get(i).split("=", 2);
      if (pair.length == 2 && !pair[0].isBlank()) {
        properties.put(pair[0].strip(), pair[1].strip());
      } else if (!lines.get(i).isBlank()) {
        throw new InvalidArgumentException(
            "Line %s is not of the form name=value.".formatted(i + 1));
      }
    }
    return properties;
  }

  /** Only what differs, so that properties which the form did not show stay as they are. */
  static List<Change> changes(Map<String, String> shown, Map<String, String> wanted) {
    List<Change> changes = new ArrayList<>();
    shown.keySet().stream()
        .filter(key -> !wanted.containsKey(key))
        .forEach(key -> changes.add(Change.removeProperty(key)));
    wanted.forEach(
        (key, value) -> {
          if (!value.equals(shown.get(key))) {
            changes.add(Change.setProperty(key, value));
          }
        });
    return changes;
  }

  private static boolean fitsALine(Map.Entry<String, String> property) {
    return !property.getKey().isEmpty()
        && !property.getKey().contains("=")
        && Stream.of(property.getKey(), property.getValue())
            .allMatch(text -> text.equals(text.strip()) && text.lines().count() <= 1);
  }
}
