package dev.tarn.engine.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What stands before a number's fraction. The other mark may then group its thousands. */
public enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  private static final char MINUS_SIGN = 0x2212;
  private static final char EN_DASH = 0x2013;
  private static final char FIRST_FULL_WIDTH = 0xFF01;
  private static final char LAST_FULL_WIDTH = 0xFF5E;

  /** Bounds the work of matching, and is far more than any type has digits. */
  private static final int MAX_LENGTH = 200;

  private final Pattern number;

  DecimalMark(char mark, char other) {
    String gap = "(?<gap>[" + other + "'’\\p{Zs}])";
    // Groups of two before the last are how India writes lakhs and crores.
    String grouped =
        "[1-9]\\d{0,2}" + gap + "(?:(?:\\d{3}\\k<gap>)*|(?<!\\d{3}.)(?<=,)(?:\\d\\d,)+)\\d{3}";
    number =
        Pattern.compile(
            "(?<sign>[+-]?)(?=[%2$s]?\\d)(?<whole>%1$s|\\d*)(?:[%2$s](?<fraction>\\d+))?(?<power>[eE][+-]?\\d+)?"
                .formatted(grouped, mark));
  }

  /** The number as {@link ValueParser} takes it, or null if the text is none with this mark. */
  public @Nullable String plain(String text) {
    if (text.length() > MAX_LENGTH) {
      return null;
    }
    Matcher parts = number.matcher(signFirst(ascii(text)));
    if (!parts.matches()) {
      return null;
    }
    String gap = parts.group("gap");
    String whole = parts.group("whole");
    String fraction = parts.group("fraction");
    String power = parts.group("power");
    return parts.group("sign")
        + (gap == null ? whole : whole.replace(gap, ""))
        + (fraction == null ? "" : "." + fraction)
        + (power == null ? "" : power);
  }

  private static String ascii(String text) {
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      char next = characters[i];
      if (next == MINUS_SIGN || next == EN_DASH) {
        characters[i] = '-';
      } else if (next >= FIRST_FULL_WIDTH && next <= LAST_FULL_WIDTH) {
        characters[i] = (char) (next - FIRST_FULL_WIDTH + '!');
      }
    }
    return new String(characters);
  }

  /** Accountants write -5 as (5), and some of their programs as 5-. */
  private static String signFirst(String text) {
    if (text.startsWith("(") && text.endsWith(")")) {
      return "-" + text.substring(1, text.length() - 1);
    }
    return text.endsWith("-") ? "-" + text.substring(0, text.length() - 1) : text;
  }
}
