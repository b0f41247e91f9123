package dev.tarn.server.sql;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.server.worker.WorkerLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings that limit SQL on the server. */
public final class SqlSettings {
  public static final String FOLDER = "sql-folder";
  static final String WORKERS = "sql-workers";
  static final String MEMORY = "sql-memory";
  static final String SPILL = "sql-spill";
  static final String TIMEOUT = "sql-timeout";
  static final String WAIT = "sql-wait";
  private static final String IDLE = "sql-idle";

  public static final List<String> KEYS =
      List.of(WORKERS, MEMORY, SPILL, TIMEOUT, WAIT, IDLE, FOLDER);

  /** With those that wait, they leave some of the server's streams to other users. */
  private static final int MOST_WORKERS = 32;

  private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,5}) ?([mgt])(i?b)?");
  private static final Pattern TIME = Pattern.compile("([1-9]\\d{0,5}) ?([smh])");

  private SqlSettings() {}

  /** With {@code folder} as the value of {@link #FOLDER}, which is a path like any other. */
  public static WorkerLimits limits(Map<String, String> given, Path folder) {
    String workers = given.getOrDefault(WORKERS, "4");
    if (!workers.matches("[1-9]\\d?") || Integer.parseInt(workers) > MOST_WORKERS) {
      throw invalid(WORKERS, "a number from 1 to " + MOST_WORKERS, workers);
    }
    String memory = given.getOrDefault(MEMORY, "2GB");
    if (size(MEMORY, memory) < WorkerLimits.LEAST_MEMORY) {
      throw invalid(MEMORY, "at least " + spell(WorkerLimits.LEAST_MEMORY), memory);
    }
    return new WorkerLimits(
        Integer.parseInt(workers),
        size(MEMORY, memory),
        size(SPILL, given.getOrDefault(SPILL, "10GB")),
        time(TIMEOUT, given.getOrDefault(TIMEOUT, "10m")),
        time(WAIT, given.getOrDefault(WAIT, "30s")),
        time(IDLE, given.getOrDefault(IDLE, "10m")),
        folder);
  }

  static String spell(long bytes) {
    return bytes % (1 << 30) == 0 ? (bytes >> 30) + "GB" : (bytes >> 20) + "MB";
  }

  static String spell(Duration time) {
    return time.toSecondsPart() == 0 ? time.toMinutes() + "m" : time.toSeconds() + "s";
  }

  private static long size(String key, String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw invalid(key, "a size such as 512MB or 4GB", text);
    }
    return Long.parseLong(size.group(1)) << (20 + 10 * "mgt".indexOf(size.group(2)));
  }

  private static Duration time(String key, String text) {
    Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
    if (!time.matches()) {
      throw invalid(key, "a time such as 30s, 10m or 2h", text);
    }
    return Duration.parse("PT" + time.group(1) + time.group(2));
  }

  private static InvalidArgumentException invalid(String key, String expected, String text) {
    return new InvalidArgumentException(
        "The setting %s must be %s, not '%s'.".formatted(key, expected, text));
  }
}
