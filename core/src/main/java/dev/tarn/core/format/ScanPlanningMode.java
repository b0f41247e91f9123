package dev.tarn.core.format;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The property of a table or a catalog that tells Iceberg's clients who plans their scans. */
public final class ScanPlanningMode {

  public static final String PROPERTY = "scan-planning-mode";

  private ScanPlanningMode() {}

  /** The word that clients take, unless they would fail on this value. */
  public static Optional<String> parse(String value) {
    return Optional.of(value.toLowerCase(Locale.ROOT))
        .filter(mode -> mode.equals("server") || mode.equals("client"));
  }

  /** Refuses to set any other. One that came with a registered table may stay. */
  public static void check(Map<String, String> wanted, Map<String, String> current) {
    String value = wanted.get(PROPERTY);
    if (value != null && !value.equals(current.get(PROPERTY)) && parse(value).isEmpty()) {
      throw new InvalidArgumentException(
          "The property '%s' must be 'server' or 'client', not '%s'.".formatted(PROPERTY, value));
    }
  }
}
