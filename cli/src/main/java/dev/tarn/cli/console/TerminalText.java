package dev.tarn.cli.console;

/** How text behaves on a terminal. */
public final class TerminalText {
  private static final int ZERO_WIDTH_JOINER = 0x200D;
  private static final int EMOJI_PRESENTATION = 0xFE0F;

  /** The first and last code point of each run that takes two cells: East Asian text and emoji. */
  private static final int[][] WIDE = {
    {0x1100, 0x115F},
    {0x231A, 0x231B},
    {0x23E9, 0x23EC},
    {0x23F0, 0x23F0},
    {0x23F3, 0x23F3},
    {0x2614, 0x2615},
    {0x2648, 0x2653},
    {0x26A1, 0x26A1},
    {0x26AA, 0x26AB},
    {0x26BD, 0x26BE},
    {0x26C4, 0x26C5},
    {0x26D4, 0x26D4},
    {0x26FA, 0x26FA},
    {0x2705, 0x2705},
    {0x270A, 0x270B},
    {0x2728, 0x2728},
    {0x274C, 0x274C},
    {0x2753, 0x2755},
    {0x2757, 0x2757},
    {0x2B1B, 0x2B1C},
    {0x2B50, 0x2B50},
    {0x2B55, 0x2B55},
    {0x2E80, 0x303E},
    {0x3041, 0xA4CF},
    {0xA960, 0xA97F},
    {0xAC00, 0xD7A3},
    {0xF900, 0xFAFF},
    {0xFE10, 0xFE19},
    {0xFE30, 0xFE6F},
    {0xFF01, 0xFF60},
    {0xFFE0, 0xFFE6},
    {0x1F200, 0x1F64F},
    {0x1F680, 0x1F6FF},
    {0x1F7E0, 0x1F7F0},
    {0x1F90C, 0x1F9FF},
    {0x1FA70, 0x1FAFF},
    {0x20000, 0x3FFFD}
  };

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
    int previous = ' ';
    for (int codePoint : text.codePoints().toArray()) {
      if (codePoint == EMOJI_PRESENTATION) {
        width += isWide(previous) ? 0 : 1;
      } else if (isWide(codePoint) && !isMark(codePoint)) {
        width += previous == ZERO_WIDTH_JOINER || isSkinTone(codePoint) ? 0 : 2;
      } else {
        width += isMark(codePoint) ? 0 : 1;
      }
      previous = codePoint;
    }
    return width;
  }

  private static boolean isMark(int codePoint) {
    int category = Character.getType(codePoint);
    return category == Character.NON_SPACING_MARK
        || category == Character.ENCLOSING_MARK
        || category == Character.FORMAT;
  }

  private static boolean isSkinTone(int codePoint) {
    return codePoint >= 0x1F3FB && codePoint <= 0x1F3FF;
  }

  private static boolean isWide(int codePoint) {
    for (int[] run : WIDE) {
      if (codePoint <= run[1]) {
        return codePoint >= run[0];
      }
    }
    return false;
  }
}
