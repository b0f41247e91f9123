package dev.tarn.formats.delta.kernel;

import dev.tarn.api.error.UnsupportedException;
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

  public static Duration ofFiles(Snapshot snapshot) {
    return promised(snapshot, TableConfig.TOMBSTONE_RETENTION);
  }

  public static Duration ofLog(Snapshot snapshot) {
    return promised(snapshot, TableConfig.LOG_RETENTION);
  }

  /** Nothing may be deleted on a guess. */
  private static Duration promised(Snapshot snapshot, TableConfig<Long> property) {
    try {
      return Duration.ofMillis(property.fromMetadata(snapshot.getMetadata()));
    } catch (RuntimeException e) {
      throw new UnsupportedException(
          "Tarn cannot read its property %s; spell that as in 'interval 30 days', or name an age"
              .formatted(property.getKey()),
          e);
    }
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
