package dev.tarn.api.spi;

import dev.tarn.api.Tarn;
import dev.tarn.api.maintenance.Maintenance;

/** Implements {@link Tarn#maintenance}. */
public interface MaintenanceAccess {
  Maintenance open(Tarn tarn);
}
