package dev.tarn.cli.command;

import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Hands each use of a flag to its setter as it comes, so that the order across flags is known. */
final class Repeatable implements IParameterConsumer {
  @Override
  public void consumeParameters(Stack<String> arguments, ArgSpec flag, CommandSpec command) {
    if (arguments.isEmpty() || command.optionsMap().containsKey(arguments.peek())) {
      throw new ParameterException(
          command.commandLine(),
          "%s needs a value: %s.".formatted(((OptionSpec) flag).longestName(), flag.paramLabel()));
    }
    flag.setValue(arguments.pop());
  }
}
