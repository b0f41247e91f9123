package dev.tarn.cli;

import static java.util.Objects.requireNonNull;

import dev.tarn.cli.console.Console;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The {@code completion} command. */
@Command(
    name = "completion",
    description = "Print a script that completes commands and flags in bash and zsh.",
    footer = {"", "Add to ~/.bashrc or ~/.zshrc:", "  source <(${ROOT-COMMAND-NAME} completion)"})
final class CompletionCommand implements Runnable {
  private final Console console;
  @Spec private @Nullable CommandSpec spec;

  CompletionCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    CommandSpec root = requireNonNull(spec).root();
    console.print(AutoComplete.bash(root.name(), root.commandLine()));
  }
}
