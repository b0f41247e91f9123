package dev.tarn.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Accepts the ways in which people write flags, so that each is declared, and shown in help, once:
 * {@code --full-name} for {@code --full_name}, and flags ahead of the command.
 */
final class Arguments {
  private final CommandLine root;
  private final Map<String, OptionSpec> flags = new HashMap<>();

  Arguments(CommandLine root) {
    this.root = root;
    collectFlags(root);
  }

  private void collectFlags(CommandLine command) {
    command.getCommandSpec().optionsMap().forEach(flags::putIfAbsent);
    command.getSubcommands().values().forEach(this::collectFlags);
  }

  /** The command's words first, then all else in its order, with flags as they are declared. */
  String[] normalize(String... arguments) {
    List<String> words = new ArrayList<>();
    List<String> rest = new ArrayList<>();
    CommandLine command = root;
    boolean isValue = false;
    boolean flagsEnded = false;
    for (String argument : arguments) {
      flagsEnded |= argument.equals("--");
      if (isValue || flagsEnded) {
        rest.add(argument);
        isValue = false;
      } else if (command.getSubcommands().containsKey(argument)) {
        words.add(argument);
        command = command.getSubcommands().get(argument);
      } else {
        String spelled = respell(argument);
        OptionSpec flag = flags.get(spelled);
        isValue = flag != null && flag.arity().min() > 0;
        rest.add(spelled);
      }
    }
    words.addAll(rest);
    return words.toArray(String[]::new);
  }

  private String respell(String argument) {
    if (!argument.startsWith("--")) {
      return argument;
    }
    if (argument.matches("(?s)--[^=\\s]*\\s.*")) {
      // No flag's name has a blank: this is SQL that begins with a comment.
      return " " + argument;
    }
    int end = argument.contains("=") ? argument.indexOf('=') : argument.length();
    String name = "--" + argument.substring(2, end).replace('-', '_');
    return flags.containsKey(name) ? name + argument.substring(end) : argument;
  }
}
