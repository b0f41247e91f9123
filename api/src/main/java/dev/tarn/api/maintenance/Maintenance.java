package dev.tarn.api.maintenance;

import dev.tarn.api.table.TableInfo;
import java.util.Optional;

/** Looks after Delta, Iceberg and Paimon tables, in this process, as the command line does. */
public interface Maintenance {
  MaintenanceReport run(TableInfo table, MaintenanceTask task);

  /** Lists all the table's files, and changes nothing. */
  TableHealth health(TableInfo table);

  /** What the last {@link Analyze}, or another engine's, has stored. */
  Optional<TableStatistics> statistics(TableInfo table);
}
