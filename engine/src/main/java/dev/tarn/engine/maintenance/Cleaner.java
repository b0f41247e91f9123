package dev.tarn.engine.maintenance;

import com.google.common.collect.Comparators;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.spi.Vacuums;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Cleanup;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Retention;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** Does what {@link Vacuum} asks. */
record Cleaner(Workplace workplace) {
  private static final Duration DEFAULT_AGE = Duration.ofDays(7);

  /**
   * Another vacuum, or a writer that expires versions itself, takes files away from under a read.
   */
  private static final int MAX_ATTEMPTS = 3;

  MaintenanceReport run(TableInfo table, Vacuum task) {
    check(table, task);
    for (int attempt = 1; ; attempt++) {
      try {
        return attempt(table, task);
      } catch (UnsupportedException e) {
        return MaintenanceReport.skipped(e.getMessage());
      } catch (ConflictException | StorageException e) {
        if (attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private MaintenanceReport attempt(TableInfo asked, Vacuum task) {
    Tarn tarn = workplace.tarn();
    String attempt = "vacuum table " + asked.name().display();
    Vacuums.Holds holds =
        Failures.explain(
            attempt, () -> tarn.vacuums().holds(asked.name(), asked.id(), task.dryRun()));
    if (holds.refusal() != null) {
      return MaintenanceReport.skipped(holds.refusal());
    }
    TableInfo table = tarn.tables().load(asked.name());
    if (!Boolean.parseBoolean(table.properties().getOrDefault("gc.enabled", "true"))) {
      return MaintenanceReport.skipped(
          "It has gc.enabled=false, which forbids deleting its files. Remove that property if they are its own.");
    }
    Cleanup cleanup =
        Tables.open(tarn, table).cleanup(task.dryRun() ? AccessMode.READ : AccessMode.READ_WRITE);
    Duration named = task.olderThan();
    Retention retention =
        named == null
            ? new Retention(Instant.now(), defaultAge(table), false, Long.MAX_VALUE)
                .atLeast(Failures.explain(attempt, cleanup::retention))
            : new Retention(Instant.now(), named, true, Long.MAX_VALUE);
    if (!task.dryRun()) {
      // First, so that the files which had those bounds go with this vacuum.
      Tables.open(tarn, table).statistics(AccessMode.READ_WRITE).forgetBounds(retention);
    }
    try (Progress progress = workplace.observer().begin("Vacuuming")) {
      return new Sweep(tarn.vacuums(), table, cleanup, retention, progress)
          .run(holds, task.dryRun());
    }
  }

  /** A vacuum by hand must not take the history that a policy is there to keep. */
  private Duration defaultAge(TableInfo table) {
    ObjectRef object = new ObjectRef(ObjectKind.TABLE, table.name());
    return workplace.tarn().policies().maintenance(object).tasks().stream()
        .flatMap(
            task -> Stream.ofNullable(task instanceof Vacuum vacuum ? vacuum.olderThan() : null))
        .reduce(DEFAULT_AGE, Comparators::max);
  }

  private static void check(TableInfo table, Vacuum task) {
    Duration age = task.olderThan();
    if (age != null && age.isNegative()) {
      throw new InvalidArgumentException(
          "Cannot vacuum table %s: the age cannot be negative.".formatted(table.name().display()));
    }
    if (age != null
        && age.compareTo(Retention.WRITERS_TIME) < 0
        && !task.force()
        && !task.dryRun()) {
      throw new InvalidArgumentException(
          "Cannot vacuum table %s: an age under a day deletes files that running queries may still read. Give a longer age, or add --force."
              .formatted(table.name().display()));
    }
  }
}
