package dev.tarn.api.policy;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.Vacuum;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work that a server does by itself on the tables that need it.
 *
 * @param olderThan the vacuum's age, which is at least a day. Null means what it does for {@link
 *     Vacuum}
 */
public record MaintenancePolicy(
    boolean optimize, boolean vacuum, boolean analyze, @Nullable Duration olderThan)
    implements PolicyContent {
  public static final String TYPE = "system_maintenance";
  public static final MaintenancePolicy ALL = new MaintenancePolicy(true, true, true, null);

  /** Exempts an object from the policies above it. */
  public static final MaintenancePolicy NONE = new MaintenancePolicy(false, false, false, null);

  public MaintenancePolicy {
    if (olderThan != null && (olderThan.toDays() < 1 || olderThan.toDays() > 36_500)) {
      throw new InvalidArgumentException(
          "A policy's vacuum takes an age from a day to 100 years. To delete younger files, vacuum by hand, with force.");
    }
    if (olderThan != null && !vacuum) {
      throw new InvalidArgumentException("An age is only for a policy that vacuums.");
    }
  }

  @Override
  public String type() {
    return TYPE;
  }

  /** In the order in which they run. */
  public List<MaintenanceTask> tasks() {
    List<MaintenanceTask> tasks = new ArrayList<>();
    if (optimize) {
      tasks.add(Optimize.IF_DUE);
    }
    if (analyze) {
      tasks.add(Analyze.DEFAULT);
    }
    if (vacuum) {
      tasks.add(new Vacuum(olderThan, false, false));
    }
    return List.copyOf(tasks);
  }
}
