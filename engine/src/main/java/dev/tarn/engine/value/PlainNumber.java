package dev.tarn.engine.value;

/**
 * Tells the numbers that nearly every file has, such as {@code -12.50}, without a pattern, which
 * would take a third of a load's time.
 */
public final class PlainNumber {
  private PlainNumber() {}

  /**
   * The digits after the point, if the text is digits with perhaps a minus before them and one
   * point between them; otherwise -1.
   */
  public static int scale(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int scale = text.length() > start ? 0 : -1;
    for (int i = start; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '.' && scale == 0 && i > start && i < text.length() - 1) {
        scale = text.length() - 1 - i;
      } else if (next < '0' || next > '9') {
        return -1;
      }
    }
    return scale;
  }
}
