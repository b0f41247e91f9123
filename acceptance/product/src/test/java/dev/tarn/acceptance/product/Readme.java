package dev.tarn.acceptance.product;

import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** The examples in README.md. */
record Readme(String text) {
  static Readme load() throws IOException {
    return new Readme(Files.readString(Shell.CHECKOUT.resolve("README.md")));
  }

  /** The commands that start with {@code prefix}, of which there must be some. */
  List<String> commands(String prefix) {
    List<String> commands = fenced("sh").stream().filter(line -> line.startsWith(prefix)).toList();
    if (commands.isEmpty()) {
      throw new AssertionError("The README has no command that starts with " + prefix);
    }
    return commands;
  }

  /** The lines that it shows as output. */
  List<String> output() {
    return fenced("text");
  }

  private List<String> fenced(String language) {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(text)
        .results()
        .flatMap(block -> block.group(1).lines())
        .toList();
  }
}
