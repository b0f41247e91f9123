package dev.tarn.api.maintenance;

import java.util.Locale;

/** Work on one table that changes none of its rows. */
public sealed interface MaintenanceTask permits Optimize, Vacuum, Analyze {
  /** Whether it only tells what it would do. */
  boolean dryRun();

  /** The word for it in commands, such as {@code optimize}. */
  default String verb() {
    return getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }
}
