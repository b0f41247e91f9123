package dev.tarn.api.policy;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.maintenance.MaintenanceTask;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a server does by itself for a table, or for the tables in a schema or a catalog.
 *
 * @param tasks none if no policy applies, or if the nearest exempts the object
 * @param policy the nearest policy that applies
 * @param attachedTo the object that it is attached to
 * @param runsAs the user who attached it
 * @param problem why the work cannot run, if that user has lost a right
 * @param nextCheck when a table's health is looked at next, unless a commit comes first
 */
public record MaintenanceStatus(
    List<MaintenanceTask> tasks,
    @Nullable Name policy,
    @Nullable ObjectRef attachedTo,
    @Nullable String runsAs,
    @Nullable String problem,
    @Nullable Instant nextCheck) {
  public static final MaintenanceStatus NO_POLICY =
      new MaintenanceStatus(List.of(), null, null, null, null, null);

  public MaintenanceStatus {
    tasks = List.copyOf(tasks);
  }
}
