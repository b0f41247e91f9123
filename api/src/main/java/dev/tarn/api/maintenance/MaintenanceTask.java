package dev.tarn.api.maintenance;

/** Work on one table that changes none of its rows. */
public sealed interface MaintenanceTask permits Optimize, Vacuum, Analyze {
  /** Whether it only tells what it would do. */
  boolean dryRun();
}
