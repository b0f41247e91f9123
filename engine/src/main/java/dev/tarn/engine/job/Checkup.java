package dev.tarn.engine.job;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.maintenance.Maintainer;
import dev.tarn.engine.maintenance.Workplace;
import dev.tarn.formats.rows.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table needs of a policy's tasks. As for its health, their dry runs decide.
 *
 * @param next when to look again if no commit is heard of; null for never
 */
public record Checkup(List<MaintenanceTask> needed, @Nullable Instant next) {
  private static final Duration USUAL_AGE = Duration.ofDays(7);
  private static final Duration SOONEST = Duration.ofHours(1);
  private static final Duration ASLEEP = Duration.ofDays(400);

  /**
   * Looks at a table.
   *
   * @param tasks those that may run now
   * @param policy all that its policy asks for
   * @param optimized versions that jobs have committed, and which so prompt no optimize
   */
  public static Checkup of(
      Workplace workplace,
      TableInfo table,
      List<MaintenanceTask> tasks,
      List<MaintenanceTask> policy,
      List<Long> optimized) {
    List<TableRows.Version> history = Tables.open(workplace.tarn(), table).history();
    boolean own =
        history.stream()
            .anyMatch(version -> version.current() && optimized.contains(version.version()));
    List<Instant> commits = history.stream().map(TableRows.Version::at).sorted().toList();
    Instant born =
        Stream.concat(commits.stream(), Stream.of(table.audit().createdAt()))
            .min(Comparator.naturalOrder())
            .orElseThrow();
    Instant now = Instant.now();
    List<MaintenanceTask> needed =
        tasks.stream()
            .filter(task -> !(own && task instanceof Optimize))
            // A vacuum's dry run lists the whole folder, in vain while the table is younger than
            // its age.
            .filter(task -> !(task instanceof Vacuum vacuum && born.plus(age(vacuum)).isAfter(now)))
            .filter(task -> findsWork(workplace, table, task))
            .toList();
    return new Checkup(needed, next(commits, policy, now));
  }

  /**
   * A task that cannot be planned is to fail as a job of its own, and not keep the others from
   * running.
   */
  private static boolean findsWork(Workplace workplace, TableInfo table, MaintenanceTask task) {
    try {
      return new Maintainer(workplace).run(table, dry(task)).outcome()
          == MaintenanceReport.Outcome.PLANNED;
    } catch (ForbiddenException | StorageException | UnsupportedException e) {
      return true;
    }
  }

  private static Duration age(Vacuum vacuum) {
    return requireNonNullElse(vacuum.olderThan(), USUAL_AGE);
  }

  /**
   * The looks at a quiet table come ever more rarely, and end. They find what no commit announces:
   * a writer that goes straight to the folder, or the end of a table's own retention. One more
   * comes when the next old version falls due for a vacuum.
   *
   * @param commits the times of the versions, oldest first
   */
  static @Nullable Instant next(List<Instant> commits, List<MaintenanceTask> policy, Instant now) {
    if (commits.isEmpty()) {
      return null;
    }
    Duration quiet = Duration.between(commits.get(commits.size() - 1), now);
    Stream<Instant> fading =
        quiet.compareTo(ASLEEP) > 0 ? Stream.empty() : Stream.of(now.plus(quiet));
    // A version's age counts from when the next one replaced it.
    Stream<Instant> expiries =
        policy.stream()
            .filter(Vacuum.class::isInstance)
            .map(task -> age((Vacuum) task))
            .flatMap(age -> commits.stream().skip(1).map(replaced -> replaced.plus(age)))
            .filter(now::isBefore);
    return Stream.concat(fading, expiries)
        .min(Comparator.naturalOrder())
        .map(time -> Collections.max(List.of(time, now.plus(SOONEST))))
        .orElse(null);
  }

  public static MaintenanceTask dry(MaintenanceTask task) {
    if (task instanceof Optimize optimize) {
      return new Optimize(optimize.where(), optimize.sortBy(), true, optimize.onlyIfDue());
    }
    return task instanceof Vacuum vacuum
        ? new Vacuum(vacuum.olderThan(), vacuum.force(), true)
        : new Analyze(((Analyze) task).columns(), true);
  }
}
