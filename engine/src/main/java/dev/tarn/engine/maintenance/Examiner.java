package dev.tarn.engine.maintenance;

import static dev.tarn.engine.value.Quantities.count;
import static dev.tarn.engine.value.Quantities.files;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.TableHealth;
import dev.tarn.api.maintenance.TableHealth.Advice;
import dev.tarn.api.maintenance.TableHealth.Space;
import dev.tarn.api.maintenance.TableHealth.Versions;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.TableVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds one table's health. Its advice comes from the tasks' own dry runs, so the two agree. */
final class Examiner {
  private static final Optimize OPTIMIZE = new Optimize(null, List.of(), true);
  private static final Vacuum VACUUM = new Vacuum(null, false, true);
  private static final Vacuum VACUUM_ALL = new Vacuum(Duration.ZERO, true, true);

  private final Workplace workplace;
  private final TableInfo table;
  private final List<Advice> advice = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  Examiner(Workplace workplace, TableInfo table) {
    this.workplace = workplace;
    this.table = table;
  }

  TableHealth run() {
    if (!List.of("delta", "iceberg", "paimon").contains(table.format())) {
      throw new UnsupportedException(
          "Table %s has the format %s, and only Delta, Iceberg and Paimon tables have a health."
              .formatted(table.name().display(), table.format()));
    }
    StoredTable stored = Tables.open(workplace.tarn(), table);
    TableVersion version = stored.version(null);
    Census census;
    try (Progress progress = workplace.observer().begin("Counting")) {
      census = Census.of(stored, version, progress);
    }
    long filesAfterOptimize = planOptimize(census);
    Space space = planVacuum();
    return new TableHealth(
        table.name(),
        version.number() == TableVersion.NONE ? null : version.number(),
        census.rows(),
        census.deletedRows(),
        census.data(),
        census.sizes(),
        filesAfterOptimize,
        versions(stored.history()),
        space,
        advice,
        notes);
  }

  private static Versions versions(List<TableRows.Version> history) {
    List<Instant> times = history.stream().map(TableRows.Version::at).toList();
    return new Versions(
        times.size(),
        times.stream().min(Comparator.naturalOrder()).orElse(null),
        times.stream().max(Comparator.naturalOrder()).orElse(null));
  }

  private long planOptimize(Census census) {
    long files = census.data().files();
    MaintenanceReport plan =
        plan("optimized", () -> new Optimizer(workplace).run(table, OPTIMIZE)).orElse(null);
    if (plan == null || plan.outcome() != Outcome.PLANNED) {
      return files;
    }
    List<String> gains = new ArrayList<>();
    if (plan.after().files() < plan.before().files()) {
      gains.add(
          "Merges %s into %s."
              .formatted(count(plan.before().files(), "file"), plan.after().files()));
    }
    if (census.deletedRows() > 0) {
      gains.add("Takes out %s.".formatted(count(census.deletedRows(), "deleted row")));
    }
    advice.add(
        new Advice(
            Optimize.DEFAULT,
            String.join(" ", gains.isEmpty() ? plan.notes() : gains),
            command("optimize")));
    return plan.after().files();
  }

  private @Nullable Space planVacuum() {
    Cleaner cleaner = new Cleaner(workplace);
    MaintenanceReport now = plan("vacuumed", () -> cleaner.run(table, VACUUM)).orElse(null);
    if (now == null) {
      return null;
    }
    FileTotals freeable = freed(now);
    FileTotals all =
        plan("vacuumed", () -> cleaner.run(table, VACUUM_ALL))
            .map(Examiner::freed)
            .orElse(freeable);
    if (now.outcome() == Outcome.PLANNED) {
      advice.add(
          new Advice(
              Vacuum.DEFAULT,
              freeable.files() > 0
                  ? "Deletes %s.".formatted(files(freeable))
                  : "Expires old versions.",
              command("vacuum")));
    }
    return new Space(now.before(), freeable, beyond(all, freeable));
  }

  private static FileTotals freed(MaintenanceReport vacuum) {
    return beyond(vacuum.before(), vacuum.after());
  }

  /** Another writer may come between two looks at the table. */
  private static FileTotals beyond(FileTotals whole, FileTotals part) {
    FileTotals rest = whole.minus(part);
    return new FileTotals(Math.max(0, rest.files()), Math.max(0, rest.bytes()));
  }

  /** A task that is ruled out leaves a note, since the rest of the health is still of use. */
  private Optional<MaintenanceReport> plan(String done, Supplier<MaintenanceReport> dryRun) {
    String reason;
    try {
      MaintenanceReport report = dryRun.get();
      if (report.outcome() != Outcome.SKIPPED) {
        return Optional.of(report);
      }
      reason = String.join(" ", report.notes());
    } catch (ForbiddenException | UnsupportedException | StorageException e) {
      reason = e.getMessage();
    }
    notes.add("It cannot be %s. %s".formatted(done, reason));
    return Optional.empty();
  }

  private String command(String task) {
    Name name = table.name();
    String metalake = name.parts().get(0);
    return "tarn table %s %s%s%s"
        .formatted(
            task,
            name.display().startsWith("-") ? "--full_name=" : "",
            word(name.display()),
            metalake.equals(Tarn.DEFAULT_METALAKE) ? "" : " --metalake=" + word(metalake));
  }

  /** A name is someone else's text, and must stay one word when it is pasted into a shell. */
  private static String word(String text) {
    return text.matches("[\\w.-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
