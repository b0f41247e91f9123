package dev.tarn.api.activity;

import org.jspecify.annotations.Nullable;

/**
 * One thing that a change made different, in words for people.
 *
 * @param aspect such as {@code name}, {@code column}, {@code property} or {@code sql}
 * @param before null for what was added
 * @param after null for what was removed
 */
public record Difference(String aspect, @Nullable String before, @Nullable String after) {
  @Override
  public String toString() {
    if (before == null || after == null) {
      return before == null ? "+ " + aspect + " " + after : "- " + aspect + " " + before;
    }
    return "~ " + aspect + " " + before + " -> " + after;
  }
}
