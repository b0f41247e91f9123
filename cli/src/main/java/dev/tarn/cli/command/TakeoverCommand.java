package dev.tarn.cli.command;

import dev.tarn.api.activity.Takeover;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.ActivityPrinter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code takeover} command. */
@Command(
    name = "takeover",
    description = "Take over the files of the store that this one was restored or copied from.")
public final class TakeoverCommand implements Runnable {
  private final Console console;

  @Mixin private Confirmation confirmation = new Confirmation();
  @Mixin private SharedFlags flags = new SharedFlags();

  public TakeoverCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    if (flags.givenMetalake() != null) {
      throw new UsageException("A takeover is of every metalake. Leave out --metalake.");
    }
    confirmation.require(
        "This store will change and delete the files of all its objects, and the store that it came from must no longer be used. Take them over?",
        "Nothing was taken over.",
        console);
    flags.run(
        console,
        tarn -> {
          Takeover takeover = tarn.takeOver();
          new ActivityPrinter(console, flags.output()).printTakeover(takeover);
          if (!takeover.failures().isEmpty()) {
            throw new InvalidArgumentException(
                "The takeover is not complete. Mend what the lines above name, and run it again.");
          }
        });
  }
}
