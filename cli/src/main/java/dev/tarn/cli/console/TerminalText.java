package dev.tarn.cli.console;

import org.jline.utils.WCWidth;

/** How text behaves on a terminal. */
public final class TerminalText {
  private TerminalText() {}

  /** The text with whatever would steer a terminal, or reorder a line, spelled as an escape. */
  public static String harmless(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      switch (next) {
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        case '\t' -> shown.append("\\t");
        default -> shown.append(steers(next) ? escape(next) : next);
      }
    }
    return shown.toString();
  }

  /** Like {@link #harmless}, for text that is laid out in lines. Its escapes are also JSON's. */
  static String harmlessLines(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      boolean layout = next == '\n' || next == '\t' || text.startsWith("\r\n", i);
      shown.append(steers(next) && !layout ? escape(next) : next);
    }
    return shown.toString();
  }

  private static String escape(char character) {
    return "\\u%04x".formatted((int) character);
  }

  private static boolean steers(char character) {
    return Character.isISOControl(character)
        || (character >= 0x2028 && character <= 0x202E)
        || (character >= 0x2066 && character <= 0x2069);
  }

  /** How many cells a {@link #harmless} text takes. */
  public static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); i += WCWidth.charCountForGraphemeCluster(text, i)) {
      width += WCWidth.wcwidthForGraphemeCluster(text, i);
    }
    return width;
  }
}
