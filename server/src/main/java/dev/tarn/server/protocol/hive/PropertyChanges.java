package dev.tarn.server.protocol.hive;

import dev.tarn.api.Change;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Clients send an object whole, and Tarn's rules check only the properties that a change sets. */
final class PropertyChanges {
  private PropertyChanges() {}

  static List<Change> between(Map<String, String> before, Map<String, String> after) {
    return Stream.concat(
            before.keySet().stream()
                .filter(key -> !after.containsKey(key))
                .map(Change::removeProperty),
            after.entrySet().stream()
                .filter(each -> !each.getValue().equals(before.get(each.getKey())))
                .map(each -> Change.setProperty(each.getKey(), each.getValue())))
        .toList();
  }
}
