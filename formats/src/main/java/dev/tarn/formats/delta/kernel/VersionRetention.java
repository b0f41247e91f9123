package dev.tarn.formats.delta.kernel;

import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.TableConfig;
import java.time.Duration;
import java.util.Map;

/** How long a table promises that a version can be read once another has followed it. */
public final class VersionRetention {
  private VersionRetention() {}

  /** Until its commit may be cleaned out of the log, or its files vacuumed. */
  public static Duration of(Snapshot snapshot) {
    return Duration.ofMillis(
        Math.min(
            millis(snapshot, TableConfig.LOG_RETENTION),
            millis(snapshot, TableConfig.TOMBSTONE_RETENTION)));
  }

  /** Other writers take spellings that Kernel does not. */
  private static long millis(Snapshot snapshot, TableConfig<Long> property) {
    try {
      return property.fromMetadata(snapshot.getMetadata());
    } catch (RuntimeException e) {
      return property.fromMetadata(Map.of());
    }
  }
}
