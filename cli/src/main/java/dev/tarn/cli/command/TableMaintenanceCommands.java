package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.Maintenance;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.table.TableInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.load.Interruption;
import dev.tarn.cli.output.HealthPrinter;
import dev.tarn.cli.output.ReportPrinter;
import dev.tarn.cli.output.StatisticsPrinter;
import dev.tarn.engine.Bulk;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.job.ClaimedMaintenance;
import dev.tarn.engine.job.FollowedJob;
import dev.tarn.engine.maintenance.Workplace;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.value.Durations;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code table} commands that look after a table, or all those of a schema or a catalog. */
public final class TableMaintenanceCommands {
  private TableMaintenanceCommands() {}

  public static List<Object> all(Console console) {
    return List.of(
        new HealthCommand(console),
        new OptimizeCommand(console),
        new VacuumCommand(console),
        new AnalyzeCommand(console),
        new StatisticsCommand(console));
  }

  private static Maintenance here(Tarn tarn, Observer observer) {
    return new ClaimedMaintenance(new Workplace(tarn, Limits.forTransfers(), observer));
  }

  private static List<String> columns(String flag, @Nullable String names) {
    return names == null ? List.of() : Values.parse(flag, names, ColumnParser::parseNames);
  }

  @Command(
      name = "health",
      description = "Show the state of a table's files and what to run, or rank many tables.")
  private static final class HealthCommand implements Runnable {
    private final Console console;
    @Mixin private Names.OfTables name = new Names.OfTables();

    @SuppressWarnings("unused")
    @Option(names = "--dry_run", description = "Makes no difference: this changes nothing.")
    boolean dryRun;

    @Mixin private SharedFlags flags = new SharedFlags();

    HealthCommand(Console console) {
      this.console = console;
    }

    @Override
    public void run() {
      Name chosen = name.in(flags.metalake());
      flags.run(
          console,
          tarn -> {
            ChosenTables tables = new ChosenTables(tarn, chosen);
            HealthPrinter printer = new HealthPrinter(console, flags.output(), tables.isSingle());
            try (Interruption interruption = Interruption.ofInspection(console)) {
              tables.forEach(
                  interruption,
                  (table, observer) -> printer.add(here(tarn, observer).health(table)),
                  printer::omit);
            }
            printer.finish();
          });
    }
  }

  /** What the commands that run a task share. */
  private abstract static class TaskCommand implements Runnable {
    final Console console;
    @Mixin Names.OfTables name = new Names.OfTables();

    @Option(names = "--dry_run", description = "Tell what would be done, and change nothing.")
    boolean dryRun;

    @Option(
        names = "--remote",
        description = "Run on the server, and read no file on this machine.")
    boolean remote;

    @Mixin SharedFlags flags = new SharedFlags();

    TaskCommand(Console console) {
      this.console = console;
    }

    abstract MaintenanceTask task(Name chosen);

    @Override
    public void run() {
      Name chosen = name.in(flags.metalake());
      if (remote && flags.serverUrl(console).isEmpty()) {
        throw new UsageException("--remote needs a server. Give --server, or set $TARN_SERVER.");
      }
      MaintenanceTask task = task(chosen);
      flags.run(
          console,
          tarn -> {
            ChosenTables tables = new ChosenTables(tarn, chosen);
            ReportPrinter printer =
                new ReportPrinter(console, flags.output(), task, tables.isSingle());
            try (Interruption interruption = Interruption.ofMaintenance(console)) {
              tables.forEach(
                  interruption,
                  (table, observer) ->
                      printer.add(table.name(), runTask(tarn, table, task, observer)),
                  printer::omit);
            }
            printer.finish();
          });
    }

    /** The server has a disk and a network of its own, so it may reach files that this cannot. */
    private MaintenanceReport runTask(
        Tarn tarn, TableInfo table, MaintenanceTask task, Observer observer) {
      boolean served = flags.serverUrl(console).isPresent();
      if (!remote && !(served && FollowedJob.isOnAnotherDisk(table))) {
        try {
          return here(tarn, observer).run(table, task);
        } catch (StorageException e) {
          if (!served) {
            throw e;
          }
          observer.remark("The server is asked, since it failed here: " + e.getMessage());
        }
      }
      return new FollowedJob(tarn.jobs(), observer, /* retries= */ remote).run(table.name(), task);
    }
  }

  @Command(
      name = "optimize",
      description = "Merge small files, apply deletes and compact the metadata. No row changes.")
  private static final class OptimizeCommand extends TaskCommand {
    @Option(
        names = "--where",
        paramLabel = "CONDITION",
        description = "Rewrite only the files that may hold a row for which this SQL is true.")
    private @Nullable String where;

    @Option(
        names = "--sort_by",
        paramLabel = "NAMES",
        description = "The columns to order the rows by, separated by commas.")
    private @Nullable String sortBy;

    OptimizeCommand(Console console) {
      super(console);
    }

    @Override
    MaintenanceTask task(Name chosen) {
      if (!dryRun) {
        Bulk.WHEN_IT_PAYS.prepareQuery();
      }
      return new Optimize(where, columns("--sort_by", sortBy), dryRun);
    }
  }

  @Command(
      name = "vacuum",
      description = "Expire old versions, and delete the files that nothing needs.")
  private static final class VacuumCommand extends TaskCommand {
    @Option(
        names = "--older_than",
        paramLabel = "AGE",
        description =
            "Keep what is younger than this, such as 12h or '30 days'. Default: 7d, or the table's"
                + " own retention if that is longer.")
    private @Nullable String olderThan;

    @Option(
        names = "--force",
        description = "Allow an age under a day, which can break a read or a write in progress.")
    private boolean force;

    @Mixin private Confirmation confirmation = new Confirmation();

    VacuumCommand(Console console) {
      super(console);
    }

    @Override
    MaintenanceTask task(Name chosen) {
      Duration age =
          olderThan == null ? null : Values.parse("--older_than", olderThan, Durations::parse);
      if (age != null && age.toDays() == 0 && !dryRun) {
        if (!force) {
          throw new UsageException(
              "An age under a day can delete the files of a read or a write in progress. If there is none, add --force.");
        }
        confirmation.require(
            "Delete for good the versions of %s that are older than %s?"
                .formatted(chosen.display(), olderThan),
            "Nothing was deleted.",
            console);
      }
      return new Vacuum(age, force || dryRun, dryRun);
    }
  }

  @Command(
      name = "analyze",
      description = "Compute the statistics of columns, and store them where engines read them.")
  private static final class AnalyzeCommand extends TaskCommand {
    @Option(
        names = "--columns",
        paramLabel = "NAMES",
        description = "The columns to analyze, separated by commas. Default: all.")
    private @Nullable String columns;

    AnalyzeCommand(Console console) {
      super(console);
    }

    @Override
    MaintenanceTask task(Name chosen) {
      return new Analyze(columns("--columns", columns), dryRun);
    }
  }

  @Command(name = "statistics", description = "Show the statistics of a table's columns.")
  private static final class StatisticsCommand implements Runnable {
    private final Console console;
    @Mixin private Names.OfTable name = new Names.OfTable();
    @Mixin private SharedFlags flags = new SharedFlags();

    StatisticsCommand(Console console) {
      this.console = console;
    }

    @Override
    public void run() {
      Name table = name.in(flags.metalake());
      flags.run(
          console,
          tarn ->
              new StatisticsPrinter(console, flags.output())
                  .print(
                      table,
                      tarn.maintenance().statistics(tarn.tables().load(table)).orElse(null)));
    }
  }
}
