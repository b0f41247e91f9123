package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.job.JobInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.JobPrinter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code job} commands. */
@Command(name = "job", description = "Show and cancel the runs of optimize, vacuum and analyze.")
public final class JobCommands {
  private final Console console;

  public JobCommands(Console console) {
    this.console = console;
  }

  @Command(description = "List jobs, the newest first.")
  void list(
      @Parameters(
              arity = "0..1",
              paramLabel = "NAME",
              description = "A table, a schema or a catalog. Default: all.")
          @Nullable String name,
      @Option(
              names = "--max_results",
              paramLabel = "N",
              defaultValue = "50",
              converter = Values.Count.class,
              description = "The most to list; 0 for all. Default: 50.")
          long most,
      @Mixin SharedFlags flags) {
    Name within = name == null ? flags.metalake() : Names.below(flags.metalake(), name);
    flags.run(
        console,
        tarn -> {
          if (name != null) {
            // A name that is mistyped would pass for one without jobs.
            MaintenanceCommands.object(tarn, within);
          }
          List<JobInfo> jobs =
              Page.stream(page -> tarn.jobs().list(within, page), new PageRequest(null, 200))
                  .limit(most == 0 ? Long.MAX_VALUE : most)
                  .toList();
          new JobPrinter(console, flags.output()).printAll(jobs);
        });
  }

  @Command(description = "Show a job.")
  void get(
      @Parameters(paramLabel = "JOB", description = "Its number.") String job,
      @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn ->
            new JobPrinter(console, flags.output())
                .print(tarn.jobs().load(flags.metalake().child(job))));
  }

  @Command(description = "Stop a job. What it has committed or deleted stays so.")
  void cancel(
      @Parameters(paramLabel = "JOB", description = "Its number.") String job,
      @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn ->
            new JobPrinter(console, flags.output())
                .print(tarn.jobs().cancel(flags.metalake().child(job))));
  }
}
