package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.policy.MaintenancePolicy;
import dev.tarn.api.policy.MaintenanceStatus;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.JobPrinter;
import dev.tarn.engine.value.Durations;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code maintenance} commands. */
@Command(name = "maintenance", description = "Have the server look after tables by itself.")
public final class MaintenanceCommands {
  private static final List<String> TASKS = List.of("optimize", "vacuum", "analyze");

  private final Console console;

  public MaintenanceCommands(Console console) {
    this.console = console;
  }

  @Command(
      description =
          "Optimize, vacuum and analyze a table, or all in a schema or a catalog, when needed.")
  void enable(
      @Mixin Names.OfTables name,
      @Option(
              names = "--tasks",
              paramLabel = "TASKS",
              defaultValue = "optimize,vacuum,analyze",
              description =
                  "Some of optimize, vacuum and analyze, separated by commas. Default: all.")
          String tasks,
      @Option(
              names = "--older_than",
              paramLabel = "AGE",
              description =
                  "The vacuum's age, at least 1d. Default: 7d, or a table's own retention if that is longer.")
          @Nullable String olderThan,
      @Mixin SharedFlags flags) {
    List<String> chosen =
        Stream.of(tasks.split(",", -1)).map(task -> task.strip().toLowerCase(Locale.ROOT)).toList();
    if (!TASKS.containsAll(chosen)) {
      throw new UsageException(
          "--tasks takes some of optimize, vacuum and analyze, not '%s'.".formatted(tasks));
    }
    set(
        name,
        new MaintenancePolicy(
            chosen.contains("optimize"),
            chosen.contains("vacuum"),
            chosen.contains("analyze"),
            olderThan == null ? null : Values.parse("--older_than", olderThan, Durations::parse)),
        flags);
  }

  @Command(description = "Exempt a table, a schema or a catalog, whatever is enabled above it.")
  void disable(@Mixin Names.OfTables name, @Mixin SharedFlags flags) {
    set(name, MaintenancePolicy.NONE, flags);
  }

  @Command(description = "Undo enable or disable, so that what is set above the object applies.")
  void inherit(@Mixin Names.OfTables name, @Mixin SharedFlags flags) {
    set(name, null, flags);
  }

  @Command(description = "Show which policy applies, and whose rights its work runs with.")
  void status(@Mixin Names.OfTables name, @Mixin SharedFlags flags) {
    show(name, flags, (tarn, object) -> tarn.policies().maintenance(object));
  }

  /** The table, schema or catalog of a name. */
  static ObjectRef object(Tarn tarn, Name name) {
    if (name.size() == 2) {
      return new ObjectRef(ObjectKind.CATALOG, tarn.catalogs().load(name).name());
    }
    if (name.size() == 3) {
      return new ObjectRef(ObjectKind.SCHEMA, tarn.schemas().load(name).name());
    }
    try {
      return new ObjectRef(ObjectKind.TABLE, tarn.tables().load(name).name());
    } catch (NotFoundException noTable) {
      try {
        return new ObjectRef(ObjectKind.SCHEMA, tarn.schemas().load(name).name());
      } catch (NotFoundException | UnsupportedException noSchema) {
        noTable.addSuppressed(noSchema);
        throw noTable;
      }
    }
  }

  private void set(Names.OfTables name, @Nullable MaintenancePolicy policy, SharedFlags flags) {
    show(name, flags, (tarn, object) -> tarn.policies().setMaintenance(object, policy));
  }

  private void show(
      Names.OfTables name, SharedFlags flags, BiFunction<Tarn, ObjectRef, MaintenanceStatus> work) {
    Name chosen = name.in(flags.metalake());
    boolean served = flags.serverUrl(console).isPresent();
    flags.run(
        console,
        tarn -> {
          ObjectRef object = object(tarn, chosen);
          MaintenanceStatus status = work.apply(tarn, object);
          new JobPrinter(console, flags.output()).print(object, status);
          if (!served && !status.tasks().isEmpty()) {
            console.flush();
            console.remark(
                "No server is running, and only a server does this work. It will catch up when 'tarn serve' starts. Until then, run 'table optimize' and 'table vacuum' by hand.");
          }
        });
  }
}
