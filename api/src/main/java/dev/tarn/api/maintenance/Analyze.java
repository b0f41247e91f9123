package dev.tarn.api.maintenance;

import java.util.List;

/**
 * Computes the statistics of columns, and stores them where engines read them.
 *
 * @param columns empty for all
 */
public record Analyze(List<String> columns, boolean dryRun) implements MaintenanceTask {
  public static final Analyze DEFAULT = new Analyze(List.of(), false);

  public Analyze {
    columns = List.copyOf(columns);
  }
}
