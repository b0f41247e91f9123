package dev.tarn.server.protocol.hive;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An {@code EnvironmentContext}: the options of one call. */
record Context(Map<String, String> properties) {
  static Map<String, String> options(@Nullable Context context) {
    return context == null ? Map.of() : context.properties();
  }
}
