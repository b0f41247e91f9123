package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.DeclinedException;
import picocli.CommandLine.Option;

/** The question before a delete that reaches beyond the object named. */
final class Confirmation {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first. Only a terminal is ever asked.")
  private boolean assumed;

  /** Returns only if the answer is yes. */
  void require(ObjectKind kind, Name name, String extent, Console console) {
    if (!assumed
        && !console.confirm(
            "Delete %s %s and %s?".formatted(kind.noun(), name.display(), extent))) {
      throw new DeclinedException("Nothing was deleted.");
    }
  }

  /** Returns only if the answer is yes, and else fails with {@code declined}. */
  void require(String question, String declined, Console console) {
    if (!assumed && !console.confirm(question)) {
      throw new DeclinedException(declined);
    }
  }
}
