package dev.tarn.cli.command;

import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Decides whether a {@code write} takes a file, standard input or made-up data. */
final class Samples {
  /** Unity Catalog's command line, whose {@code write} is specified to make data up. */
  private static final String UNITY = "uc";

  @Option(
      names = "--sample",
      description = "Write made-up data. 'uc' also does if it is given nothing else.")
  private boolean asked;

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  /** Returns what to read, as {@code --from} would name it, or null for made-up data. */
  @Nullable String orInput(@Nullable String from, Console console) {
    if (asked) {
      if (from != null || console.hasInputReady()) {
        throw new UsageException(
            "--sample writes made-up data, and would leave out %s. Give only one of them."
                .formatted(from == null ? "what is on standard input" : "--from"));
      }
      return null;
    }
    if (from != null) {
      return from;
    }
    if (console.awaitInput()) {
      return "-";
    }
    if (command.root().name().equals(UNITY)) {
      return null;
    }
    throw new UsageException(
        "There is nothing to write. Give --from, pipe the data in, or give --sample for made-up data.");
  }
}
