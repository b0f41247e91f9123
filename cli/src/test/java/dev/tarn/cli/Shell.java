package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.cli.console.Channel;
import dev.tarn.cli.console.Console;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs commands in this process, in a working folder that also holds the data folder. */
final class Shell {
  private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private Set<Channel> terminals = Set.of();
  private String program = "tarn";

  Shell(Path folder) {
    this.folder = folder;
    environment.put("HOME", folder.resolve("home").toString());
    environment.put("TARN_DATA", folder.resolve("data").toString());
  }

  /** From now on, a person is at these streams. */
  Shell onTerminal(Channel... channels) {
    terminals = Set.of(channels);
    return this;
  }

  /** From now on, the program is started by this name. */
  Shell as(String name) {
    program = name;
    return this;
  }

  Shell export(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  /** Splits at spaces, except inside single quotes. */
  static String[] words(String line) {
    return WORD.matcher(line)
        .results()
        .map(word -> word.group(1) != null ? word.group(1) : word.group(2))
        .toArray(String[]::new);
  }

  Outcome run(String line) {
    return pipe("", line);
  }

  Outcome pipe(String input, String line) {
    return pipe(input.getBytes(UTF_8), words(line));
  }

  Outcome pipe(byte[] input, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(new ByteArrayInputStream(input), out, err, environment, folder, terminals);
    int status = new Program(program, console).run(arguments);
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The standard output of a command that must succeed. */
  String ok(String line) {
    return run(line).succeeded().out();
  }

  JsonNode json(String line) throws IOException {
    return new ObjectMapper().readTree(ok(line + " --output json"));
  }

  List<String> rows(String table) {
    return ok("table read " + table + " --output jsonl").lines().toList();
  }

  record Outcome(int status, String out, String err) {
    Outcome succeeded() {
      assertThat(status).as(err).isZero();
      return this;
    }

    void failed(String... phrases) {
      refused(1, phrases);
    }

    void misused(String... phrases) {
      refused(2, phrases);
    }

    private void refused(int expected, String... phrases) {
      assertThat(status).as(err).isEqualTo(expected);
      assertThat(out).isEmpty();
      assertThat(err).contains(phrases).doesNotContain("Exception");
      assertThat(err.lines()).hasSizeBetween(1, 2);
    }
  }
}
