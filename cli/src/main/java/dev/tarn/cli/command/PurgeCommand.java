package dev.tarn.cli.command;

import dev.tarn.api.activity.Trash;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.ActivityPrinter;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The {@code purge} command. */
@Command(name = "purge", description = "Delete a dropped object for good, with its managed files.")
public final class PurgeCommand implements Runnable {
  private final Console console;

  @Parameters(paramLabel = "NAME", description = "A full name, for its latest drop, or an id.")
  private String name = "";

  @Mixin private Confirmation confirmation = new Confirmation();
  @Mixin private SharedFlags flags = new SharedFlags();

  public PurgeCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    flags.run(
        console,
        tarn -> {
          Trash.Item item = Dropped.find(name, flags.metalake(), tarn);
          confirmation.require(
              item.object().kind(),
              item.object().name(),
              "its managed files for good, as dropped at "
                  + item.droppedAt().truncatedTo(ChronoUnit.SECONDS),
              console);
          new ActivityPrinter(console, flags.output())
              .printPurged(item.object(), tarn.trash().purge(item.id()));
        });
  }
}
