package dev.tarn.engine.value;

import dev.tarn.api.maintenance.FileTotals;
import java.util.Locale;

/** Counts and sizes for people to read. */
public final class Quantities {
  private static final String PREFIXES = "KMGTPE";

  private Quantities() {}

  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Such as "1 file" or "2,000 files". */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as "512 B" or "1.5 MiB". */
  public static String size(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
    String amount = String.format(Locale.ROOT, "%.1f", bytes / Math.pow(1024, power));
    return amount.replace(".0", "") + " " + PREFIXES.charAt(power - 1) + "iB";
  }

  /** Such as "64 files (1.5 MiB)". */
  public static String files(FileTotals totals) {
    return "%s (%s)".formatted(count(totals.files(), "file"), size(totals.bytes()));
  }
}
