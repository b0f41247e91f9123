package dev.tarn.engine.maintenance;

import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.table.TableInfo;

/** Does what {@link Vacuum} asks. */
record Cleaner(Workplace workplace) {
  MaintenanceReport run(TableInfo table, Vacuum task) {
    return MaintenanceReport.skipped("Tarn cannot do this for any format yet.");
  }
}
