package dev.tarn.cli.command;

import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.Presentation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code metastore} command. What Unity Catalog calls a metastore is a metalake. */
@Command(name = "metastore", description = "Show the id of Unity Catalog's metastore.")
public final class MetastoreCommands {
  private final Console console;

  public MetastoreCommands(Console console) {
    this.console = console;
  }

  @Command(description = "Show the metastore, which is the metalake.")
  void get(@Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .print(Presentation.METASTORE, tarn.metalakes().load(flags.metalake().last())));
  }
}
