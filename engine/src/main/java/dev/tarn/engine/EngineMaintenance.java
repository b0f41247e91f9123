package dev.tarn.engine;

import dev.tarn.api.Tarn;
import dev.tarn.api.maintenance.Maintenance;
import dev.tarn.api.spi.MaintenanceAccess;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.job.ClaimedMaintenance;
import dev.tarn.engine.maintenance.Workplace;

/** The Java API's way to maintenance. */
public final class EngineMaintenance implements MaintenanceAccess {
  public EngineMaintenance() {}

  @Override
  public Maintenance open(Tarn tarn) {
    return new ClaimedMaintenance(new Workplace(tarn, Limits.forTransfers(), remark -> {}));
  }
}
