package dev.tarn.core.hive;

/**
 * SQL's LIKE, in time that is bounded whatever the pattern, which a regular expression's is not.
 */
public final class LikePattern {
  private LikePattern() {}

  public static boolean matches(String pattern, String text) {
    int at = 0;
    int next = 0;
    // Where the last percent sign ended, and how much of the text it has taken.
    int retry = -1;
    int taken = 0;
    while (at < text.length()) {
      int wanted = next < pattern.length() ? pattern.codePointAt(next) : -1;
      boolean escaped = wanted == '\\' && next + 1 < pattern.length();
      int literal = escaped ? pattern.codePointAt(next + 1) : wanted;
      int found = text.codePointAt(at);
      if (wanted == '%') {
        retry = ++next;
        taken = at;
      } else if (wanted == '_' || literal == found) {
        next += Character.charCount(literal) + (escaped ? 1 : 0);
        at += Character.charCount(found);
      } else if (retry >= 0) {
        taken = text.offsetByCodePoints(taken, 1);
        at = taken;
        next = retry;
      } else {
        return false;
      }
    }
    return pattern.chars().skip(next).allMatch(rest -> rest == '%');
  }
}
