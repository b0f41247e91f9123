package dev.tarn.engine.input;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped word was meant to be. */
public final class Suggestion {
  private static final int MAX_EDITS = 2;

  private Suggestion() {}

  /** The choice that is a slip or two away from the word, or that the word is the start of. */
  public static Optional<String> nearest(String word, Collection<String> choices) {
    return choices.stream()
        .filter(choice -> isNear(word, choice))
        .min(Comparator.comparingInt(choice -> edits(word, choice)));
  }

  /** A question to append to a message, or nothing if no choice is near. */
  public static String question(String word, Collection<String> choices) {
    return nearest(word, choices).map(Suggestion::question).orElse("");
  }

  public static String question(String meant) {
    return " Did you mean '%s'?".formatted(meant);
  }

  private static boolean isNear(String word, String choice) {
    return edits(word, choice) <= Math.min(MAX_EDITS, word.length() / 2)
        || (word.length() > MAX_EDITS && choice.regionMatches(true, 0, word, 0, word.length()));
  }

  private static int edits(String word, String choice) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(word.toLowerCase(Locale.ROOT), choice.toLowerCase(Locale.ROOT));
  }
}
