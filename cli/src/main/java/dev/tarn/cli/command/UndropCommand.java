package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.activity.Trash;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.ActivityPrinter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code undrop} command. */
@Command(name = "undrop", description = "Bring back what was dropped, or list what can be.")
public final class UndropCommand implements Runnable {
  private final Console console;

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "A full name, for its latest drop, or an id. Without it, list.")
  private @Nullable String name;

  @Option(
      names = "--as",
      paramLabel = "NEW",
      description = "Another name for it, in the same place.")
  private @Nullable String newName;

  @Mixin private SharedFlags flags = new SharedFlags();

  public UndropCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    ActivityPrinter printer = new ActivityPrinter(console, flags.output());
    String wanted = name;
    if (wanted != null) {
      flags.run(
          console,
          tarn -> {
            Trash.Item item = Dropped.find(wanted, flags.metalake(), tarn);
            printer.printDone(
                "Restored", tarn.trash().restore(item.id(), newName(item.object().name())));
          });
    } else if (newName == null) {
      flags.run(
          console, tarn -> printer.printDropped(Dropped.in(flags.metalake(), tarn.trash().list())));
    } else {
      throw new UsageException("--as needs the name of what to restore.");
    }
  }

  private @Nullable String newName(Name old) {
    if (newName == null) {
      return null;
    }
    Name given = Names.below(old.prefix(1), newName);
    if (given.size() > 2 && (old.size() == 1 || !given.parent().equals(old.parent()))) {
      throw new UsageException(
          "An object comes back where it was. Give --as a single name, and move it afterwards.");
    }
    return given.last();
  }
}
