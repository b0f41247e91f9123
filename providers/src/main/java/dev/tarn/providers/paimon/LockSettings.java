package dev.tarn.providers.paimon;

import dev.tarn.providers.source.CatalogProperties;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.paimon.utils.TimeUtils;

/** The settings of the lock under which a JDBC or Hive catalog's clients commit. */
final class LockSettings {
  static final String ENABLED = "lock.enabled";
  static final String TIMEOUT = "lock-acquire-timeout";
  static final String SLEEP = "lock-check-max-sleep";

  private static final String BYPASS = "gravitino.bypass.";

  private LockSettings() {}

  /** Paimon's options. Its own wait, of 8 minutes, would outlast any caller. */
  static Map<String, String> of(CatalogProperties properties) {
    Map<String, String> settings = new HashMap<>();
    settings.put(TIMEOUT, properties.optional(BYPASS + TIMEOUT).orElse("30 s"));
    settings.put(SLEEP, "250 ms");
    if (properties.optional(BYPASS + ENABLED).isPresent()) {
      settings.put(ENABLED, Boolean.toString(properties.flag(BYPASS + ENABLED, false)));
    }
    return settings;
  }

  /** Refuses a lock that Tarn could not hold. */
  static void check(CatalogProperties properties, String backend) {
    Optional<String> type = properties.optional(BYPASS + "lock.type");
    if (type.isPresent() && !(type.get().equals(backend) && backend.matches("jdbc|hive"))) {
      throw properties.invalid(
          BYPASS + "lock.type",
          "must be left out: Tarn holds only a jdbc or hive backend's own lock");
    }
    try {
      properties.optional(BYPASS + TIMEOUT).ifPresent(TimeUtils::parseDuration);
    } catch (IllegalArgumentException e) {
      throw properties.invalid(BYPASS + TIMEOUT, "must be a time, such as 30 s");
    }
  }
}
