package dev.tarn.engine.input;

/**
 * Looks through CSV for a field that starts with spaces and then a quote. It skips from quote to
 * quote.
 */
final class QuoteScanner {
  private final char delimiter;
  private boolean inQuotes;

  /** The last character before the current piece of text, and the last there that is no space. */
  private char before = '\n';

  private char beforeSpaces = '\n';

  /** Where a quoted field last seemed to end, counted from the start of the current piece. */
  private long closedAt = Long.MIN_VALUE / 2;

  QuoteScanner(char delimiter) {
    this.delimiter = delimiter;
  }

  /** Takes the next piece of the text, which is not empty. */
  boolean findsSpacedQuote(String text) {
    for (int at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) {
      if (inQuotes) {
        inQuotes = false;
        closedAt = at;
      } else if (closedAt == at - 1 || endsField(at == 0 ? before : text.charAt(at - 1))) {
        inQuotes = true;
      } else if (endsField(lastVisible(text, at))) {
        return true;
      }
    }
    beforeSpaces = lastVisible(text, text.length());
    before = text.charAt(text.length() - 1);
    closedAt -= text.length();
    return false;
  }

  private char lastVisible(String text, int end) {
    for (int i = end - 1; i >= 0; i--) {
      if (text.charAt(i) != ' ') {
        return text.charAt(i);
      }
    }
    return beforeSpaces;
  }

  private boolean endsField(char character) {
    return character == delimiter || character == '\n' || character == '\r';
  }
}
