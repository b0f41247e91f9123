package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionFilter;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.Listing;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code partition} commands. */
@Command(name = "partition", description = "Manage the partitions of Hive tables.")
public final class PartitionCommands {
  private static final String WHERE =
      "A condition on partition columns, such as \"day >= '2030-01-01'\".";

  private final Console console;

  public PartitionCommands(Console console) {
    this.console = console;
  }

  @Command(description = "List a table's partitions.")
  void list(
      @Mixin Names.OfTable name,
      @Option(names = "--where", paramLabel = "CONDITION", description = WHERE)
          @Nullable String where,
      @Mixin Paging paging,
      @Mixin SharedFlags flags) {
    Name table = name.in(flags.metalake());
    PartitionFilter filter = where == null ? PartitionFilter.ALL : PartitionFilter.parse(where);
    flags.run(
        console,
        tarn ->
            print(
                paging.fetch(page -> tarn.partitions().list(table, filter, page), console), flags));
  }

  @Command(description = "Add a partition.")
  void add(
      @Mixin Names.OfTable name,
      @Option(
              names = "--value",
              required = true,
              paramLabel = "COLUMN=VALUE",
              description = "Give one for each partition column. An empty value is null.")
          List<String> values,
      @Option(
              names = "--storage_location",
              paramLabel = "URL",
              description = "Its folder. Default: one of its name, in the table's.")
          @Nullable String location,
      @Mixin SharedFlags flags) {
    Name table = name.in(flags.metalake());
    PartitionDefinition partition =
        new PartitionDefinition(
            values.stream().map(PartitionCommands::value).toList(),
            location == null ? Map.of() : Map.of("location", Values.location(location, console)));
    flags.run(console, tarn -> print(tarn.partitions().add(table, List.of(partition)), flags));
  }

  @Command(description = "Add a partition for each folder, such as day=2030-01-02, that has none.")
  void discover(@Mixin Names.OfTable name, @Mixin SharedFlags flags) {
    Name table = name.in(flags.metalake());
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .printPartitions("Added", table, tarn.partitions().discover(table)));
  }

  @Command(
      aliases = "drop",
      description = "Delete partitions. Those of a managed table lose their files for good.")
  void delete(
      @Mixin Names.OfTable name,
      @Option(names = "--where", required = true, paramLabel = "CONDITION", description = WHERE)
          String where,
      @Option(names = "--keep_files", description = "Leave the files of a managed table too.")
          boolean keepFiles,
      @Mixin Confirmation confirmation,
      @Mixin SharedFlags flags) {
    Name table = name.in(flags.metalake());
    if (where.isBlank()) {
      throw new UsageException(
          "--where is empty. Give a condition, such as \"day < '2030-01-01'\".");
    }
    PartitionFilter filter = PartitionFilter.parse(where);
    flags.run(
        console,
        tarn -> {
          List<String> names = Page.all(page -> tarn.partitions().names(table, filter, page));
          if (!names.isEmpty() && !keepFiles && tarn.tables().load(table).managed()) {
            confirmation.require(
                "Delete %s of the partitions of %s, and their files? This cannot be undone."
                    .formatted(names.size(), table.display()),
                "Nothing was deleted.",
                console);
          }
          tarn.partitions().drop(table, names, keepFiles);
          flags.printer(console).printPartitions("Deleted", table, names);
        });
  }

  /** The table knows each column's type. */
  private static PartitionDefinition.Value value(String text) {
    int equals = text.indexOf('=');
    if (equals < 1) {
      throw new UsageException("--value takes COLUMN=VALUE, such as day=2030-01-02.");
    }
    return new PartitionDefinition.Value(
        text.substring(0, equals), Type.STRING, text.substring(equals + 1));
  }

  private void print(List<PartitionInfo> partitions, SharedFlags flags) {
    flags.printer(console).printListing(Listing.ofPartitions(partitions));
  }
}
