package dev.tarn.server.worker;

import dev.tarn.api.error.InvalidArgumentException;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and spells the values of the settings that limit workers. */
public final class WorkerSettings {
  private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,5}) ?([mgt])(i?b)?");
  private static final Pattern TIME = Pattern.compile("([1-9]\\d{0,5}) ?([smh])");

  private WorkerSettings() {}

  public static int count(String key, String text, int most) {
    if (!text.matches("[1-9]\\d{0,3}") || Integer.parseInt(text) > most) {
      throw invalid(key, "a number from 1 to " + most, text);
    }
    return Integer.parseInt(text);
  }

  public static long memory(String key, String text) {
    if (size(key, text) < WorkerLimits.LEAST_MEMORY) {
      throw invalid(key, "at least " + spell(WorkerLimits.LEAST_MEMORY), text);
    }
    return size(key, text);
  }

  public static String spell(long bytes) {
    return bytes % (1 << 30) == 0 ? (bytes >> 30) + "GB" : (bytes >> 20) + "MB";
  }

  public static String spell(Duration time) {
    return time.toSecondsPart() == 0 ? time.toMinutes() + "m" : time.toSeconds() + "s";
  }

  public static long size(String key, String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw invalid(key, "a size such as 512MB or 4GB", text);
    }
    return Long.parseLong(size.group(1)) << (20 + 10 * "mgt".indexOf(size.group(2)));
  }

  public static Duration time(String key, String text) {
    Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
    if (!time.matches()) {
      throw invalid(key, "a time such as 30s, 10m or 2h", text);
    }
    return Duration.parse("PT" + time.group(1) + time.group(2));
  }

  public static InvalidArgumentException invalid(String key, String expected, String text) {
    return new InvalidArgumentException(
        "The setting %s must be %s, not '%s'.".formatted(key, expected, text));
  }
}
