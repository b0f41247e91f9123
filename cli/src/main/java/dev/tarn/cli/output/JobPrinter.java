package dev.tarn.cli.output;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.job.JobStatus;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.policy.MaintenanceStatus;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.engine.value.Quantities;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints jobs, and the maintenance that an object gets. */
public final class JobPrinter {
  private final ObjectPrinter objects;

  public JobPrinter(Console console, OutputFormat format) {
    this.objects = new ObjectPrinter(console, format);
  }

  public void printAll(List<JobInfo> jobs) {
    objects.printListing(
        new Listing(
            jobs.stream()
                .map(
                    job ->
                        Row.of(
                            Long.parseLong(job.name().last()),
                            job.task().verb(),
                            job.table().display(),
                            lower(job.status().state()),
                            job.user(),
                            lower(job.origin()),
                            job.createdAt().truncatedTo(ChronoUnit.SECONDS),
                            summary(job.status()))),
            Column.of("job", Type.LONG),
            Column.of("task", Type.STRING),
            Column.of("table", Type.STRING),
            Column.of("state", Type.STRING),
            Column.of("user", Type.STRING),
            Column.of("origin", Type.STRING),
            Column.of("created", Type.TIMESTAMP),
            Column.of("summary", Type.STRING)));
  }

  public void print(JobInfo job) {
    JobStatus status = job.status();
    MaintenanceReport report = status.report();
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("Job", Long.parseLong(job.name().last()));
    facts.put("Task", job.task().verb());
    facts.put("Options", options(job.task()));
    facts.put("Table", job.table().display());
    facts.put("State", lower(status.state()));
    facts.put("User", job.user());
    facts.put("Origin", lower(job.origin()));
    facts.put("Attempts", status.attempts());
    facts.put("Created", job.createdAt());
    facts.put("Started", status.startedAt());
    facts.put("Ended", status.endedAt());
    facts.put("Next attempt", status.retryAt());
    facts.put("Progress", status.progress() == null ? null : summary(status));
    facts.put("Result", report == null ? null : summary(status));
    facts.put("Version", report == null ? null : report.version());
    facts.put(
        "Notes",
        report == null || report.notes().isEmpty() ? null : String.join("\n", report.notes()));
    facts.put("Failure", status.failure());
    objects.printFacts(facts);
  }

  public void print(ObjectRef object, MaintenanceStatus status) {
    boolean on = !status.tasks().isEmpty();
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("Name", object.name().display());
    facts.put("Maintenance", on ? "enabled" : "disabled");
    facts.put(
        "Tasks",
        on
            ? status.tasks().stream().map(MaintenanceTask::verb).collect(Collectors.joining(", "))
            : null);
    facts.put(
        "Options",
        status.tasks().stream()
            .flatMap(task -> Stream.ofNullable(options(task)))
            .findFirst()
            .orElse(null));
    facts.put("Policy", status.policy() == null ? null : status.policy().last());
    facts.put("Attached to", status.attachedTo());
    facts.put("Runs as", on ? status.runsAs() : null);
    facts.put("Next check", on ? status.nextCheck() : null);
    facts.put("Problem", status.problem());
    objects.printFacts(facts);
  }

  private static @Nullable String options(MaintenanceTask task) {
    List<String> options = new ArrayList<>();
    if (task instanceof Optimize optimize) {
      Stream.ofNullable(optimize.where()).forEach(where -> options.add("where " + where));
      if (!optimize.sortBy().isEmpty()) {
        options.add("sort by " + String.join(", ", optimize.sortBy()));
      }
    } else if (task instanceof Vacuum vacuum && vacuum.olderThan() != null) {
      Duration age = vacuum.olderThan();
      options.add(
          "older than "
              + (age.equals(Duration.ofDays(age.toDays()))
                  ? age.toDays() + "d"
                  : age.toString().substring(2).toLowerCase(Locale.ROOT)));
    } else if (task instanceof Analyze analyze && !analyze.columns().isEmpty()) {
      options.add("columns " + String.join(", ", analyze.columns()));
    }
    if (task.dryRun()) {
      options.add("dry run");
    }
    return options.isEmpty() ? null : String.join("; ", options);
  }

  private static @Nullable String summary(JobStatus status) {
    JobProgress progress = status.progress();
    MaintenanceReport report = status.report();
    if (progress != null) {
      return progress.activity() + (progress.percent() == 0 ? "" : ", " + progress.percent() + "%");
    }
    if (report == null) {
      String failure = status.failure();
      return failure == null ? null : failure.lines().findFirst().orElse("");
    }
    return report.before().equals(report.after())
        ? lower(report.outcome()).replace('_', ' ')
        : Quantities.files(report.before()) + " to " + Quantities.files(report.after());
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
