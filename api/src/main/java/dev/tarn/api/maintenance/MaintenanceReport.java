package dev.tarn.api.maintenance;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task did to a table.
 *
 * @param before for a vacuum all the table's files, and otherwise those of its current version
 * @param after the same afterwards. A dry run gives what it expects
 * @param version the version that it committed, if any
 * @param notes sentences on what else it did or left alone. Those of a skipped table say why
 */
public record MaintenanceReport(
    Outcome outcome,
    FileTotals before,
    FileTotals after,
    @Nullable Long version,
    List<String> notes) {
  public enum Outcome {
    DONE,
    /** A dry run has found work. */
    PLANNED,
    NOTHING_TO_DO,
    /** The table has a feature or a setting that rules the task out. */
    SKIPPED
  }

  public MaintenanceReport {
    notes = List.copyOf(notes);
  }

  public static MaintenanceReport skipped(String reason) {
    return new MaintenanceReport(
        Outcome.SKIPPED, FileTotals.NONE, FileTotals.NONE, null, List.of(reason));
  }
}
