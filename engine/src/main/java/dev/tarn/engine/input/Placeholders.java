package dev.tarn.engine.input;

import java.util.regex.Pattern;

/** What people and programs write where they have no value. */
public final class Placeholders {
  private static final Pattern NO_VALUE =
      Pattern.compile("(?i)n/?a|n\\.a\\.|null|none|nil|nan|nat|\\\\N|[-–—?.]+|#.+");

  private Placeholders() {}

  public static boolean isNoValue(String text) {
    return NO_VALUE.matcher(text).matches();
  }
}
