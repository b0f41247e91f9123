package dev.tarn.engine.value;

import java.util.Currency;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A number's text, apart from the sign of a currency or of per cent beside it.
 *
 * @param unit that sign, or empty
 */
public record Amount(String number, String unit) {
  /** The cent sign is left out: it scales its number. */
  private static final String SYMBOL = "[A-Z]{0,2}[\\p{Sc}&&[^¢￠]]|zł|Kč|kr";

  private static final String UNIT = "(?<unit>" + SYMBOL + "|[A-Z]{3}|%)";
  private static final Pattern BEFORE =
      Pattern.compile("(?<head>[-+−(]?)" + UNIT + "\\p{Zs}*(?<tail>[-+−(.,]?\\d.*)");
  private static final Pattern AFTER =
      Pattern.compile("(?<head>.*\\d[-)]?)\\p{Zs}*" + UNIT + "(?<tail>\\)?)");
  private static final Pattern CURRENCY_SYMBOL = Pattern.compile(SYMBOL);
  private static final int MAX_LENGTH = 200;

  /** Loaded only once a text has three capitals. */
  private static final class Codes {
    static final Set<String> ALL =
        Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());
  }

  /** Text without such a sign is all number. */
  public static Amount of(String text) {
    if (text.length() <= MAX_LENGTH) {
      Matcher parts = BEFORE.matcher(text);
      if (parts.matches() || parts.usePattern(AFTER).matches()) {
        String unit = parts.group("unit");
        if (unit.equals("%") || isCurrency(unit)) {
          return new Amount(parts.group("head") + parts.group("tail"), unit);
        }
      }
    }
    return new Amount(text, "");
  }

  public static boolean isCurrency(String text) {
    return CURRENCY_SYMBOL.matcher(text).matches()
        || (text.matches("[A-Z]{3}") && Codes.ALL.contains(text));
  }

  public boolean isPercentage() {
    return unit.equals("%");
  }
}
