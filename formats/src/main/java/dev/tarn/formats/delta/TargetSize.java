package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.formats.table.FileLayout;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The size of a compaction's files. Delta's other writers know this property, and Kernel not. */
final class TargetSize {
  static final String PROPERTY = "delta.targetFileSize";

  private static final Pattern SIZE = Pattern.compile("(?i)\\s*([1-9]\\d{0,11})\\s*([kmg]?)b?\\s*");
  private static final long MAX_BYTES = 1L << 40;

  private TargetSize() {}

  static long of(Map<String, String> configuration) {
    String text = configuration.get(PROPERTY);
    return text == null ? FileLayout.USUAL_FILE_BYTES : parse(text);
  }

  static long parse(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      throw new InvalidArgumentException(
          "property %s must be a size such as 256mb, not '%s'".formatted(PROPERTY, text));
    }
    int shift = 10 * List.of("", "k", "m", "g").indexOf(size.group(2).toLowerCase(Locale.ROOT));
    return Math.min(Long.parseLong(size.group(1)), MAX_BYTES >> shift) << shift;
  }

  /** Takes the property out of those that Kernel is to be given. */
  static Map<String, String> takeFrom(Map<String, String> properties) {
    String text = properties.remove(PROPERTY);
    return text == null ? Map.of() : Map.of(PROPERTY, text);
  }
}
