package dev.tarn.engine.value;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text in a workbook, where {@code _x000D_} stands for a character that XML would lose. */
public final class SheetText {
  private static final Pattern ESCAPED = Pattern.compile("_x((?![dD][89a-fA-F])\\p{XDigit}{4})_");
  private static final Pattern TO_ESCAPE =
      Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\x{FFFE}\\x{FFFF}]|_(?=x\\p{XDigit}{4})");

  private SheetText() {}

  public static String escape(String text) {
    return TO_ESCAPE
        .matcher(text)
        .replaceAll(
            found ->
                "_x" + HexFormat.of().withUpperCase().toHexDigits(found.group().charAt(0)) + "_");
  }

  public static String unescape(String text) {
    return ESCAPED
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(found.group(1)))));
  }
}
