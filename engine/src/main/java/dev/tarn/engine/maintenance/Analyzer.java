package dev.tarn.engine.maintenance;

import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.table.TableInfo;

/** Does what {@link Analyze} asks. */
record Analyzer(Workplace workplace) {
  MaintenanceReport run(TableInfo table, Analyze task) {
    return MaintenanceReport.skipped("Tarn cannot do this for any format yet.");
  }
}
