package dev.tarn.cli.command;

import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.ActivityPrinter;
import dev.tarn.cli.output.BackupFile;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code backup} command. */
@Command(
    name = "backup",
    description = "Write the whole catalog to a file, with or without its managed files.")
public final class BackupCommand implements Runnable {
  private final Console console;

  @Parameters(
      paramLabel = "FILE",
      description = "Where to write. An earlier backup there is replaced once this one is whole.")
  private String file = "";

  @Option(
      names = "--with_files",
      description = "Include the managed tables, volumes and models on the catalog's machine.")
  private boolean withFiles;

  @Mixin private SharedFlags flags = new SharedFlags();

  public BackupCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    if (flags.givenMetalake() != null) {
      throw new UsageException("A backup holds every metalake. Leave out --metalake.");
    }
    Path path = console.resolve(file);
    flags.run(
        console,
        tarn ->
            new ActivityPrinter(console, flags.output())
                .printBackedUp(
                    path,
                    BackupFile.write(path, withFiles ? tarn::backupWithFiles : tarn::backup)));
  }
}
