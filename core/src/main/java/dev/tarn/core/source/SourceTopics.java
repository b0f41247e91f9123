package dev.tarn.core.source;

import dev.tarn.api.Name;
import java.util.Map;

/** A source's topics, each defined by its properties. Tarn keeps their comments. */
public interface SourceTopics extends SourceObjects<Map<String, String>> {
  /** Gives {@code after} to a topic that has just been found to have {@code before}. */
  void alter(Name name, Map<String, String> before, Map<String, String> after);

  void drop(Name name);
}
