package dev.tarn.engine.maintenance;

import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.Maintenance;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.TableHealth;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.rows.Tables;
import java.util.Optional;

/** The one way to maintenance, for a command, a program and a job. */
public record Maintainer(Workplace workplace) implements Maintenance {
  @Override
  public MaintenanceReport run(TableInfo table, MaintenanceTask task) {
    if (task instanceof Optimize optimize) {
      return new Optimizer(workplace).run(table, optimize);
    }
    if (task instanceof Vacuum vacuum) {
      return new Cleaner(workplace).run(table, vacuum);
    }
    return new Analyzer(workplace).run(table, (Analyze) task);
  }

  @Override
  public TableHealth health(TableInfo table) {
    return new Examiner(workplace, table).run();
  }

  @Override
  public Optional<TableStatistics> statistics(TableInfo table) {
    return Tables.open(workplace.tarn(), table).statistics(AccessMode.READ).read();
  }
}
