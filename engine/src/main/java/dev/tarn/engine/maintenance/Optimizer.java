package dev.tarn.engine.maintenance;

import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.table.TableInfo;

/** Does what {@link Optimize} asks. */
record Optimizer(Workplace workplace) {
  MaintenanceReport run(TableInfo table, Optimize task) {
    return MaintenanceReport.skipped("Tarn cannot do this for any format yet.");
  }
}
