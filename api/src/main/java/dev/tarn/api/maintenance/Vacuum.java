package dev.tarn.api.maintenance;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Expires old versions, and deletes the files that nothing needs.
 *
 * @param olderThan null for 7 days, or the table's own retention or its policy's age if longer
 * @param force allows an age under a day
 */
public record Vacuum(@Nullable Duration olderThan, boolean force, boolean dryRun)
    implements MaintenanceTask {
  public static final Vacuum DEFAULT = new Vacuum(null, false, false);
}
