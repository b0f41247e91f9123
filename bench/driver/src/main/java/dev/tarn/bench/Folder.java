package dev.tarn.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A data folder that commands open without a server, and whose tables a peer can find. */
final class Folder {
  private final Rig rig;
  private final Path root;

  Folder(Rig rig) throws IOException {
    this.rig = rig;
    this.root = rig.newFolder();
  }

  Path data() {
    return root.resolve("data");
  }

  Path files(String table) {
    return root.resolve("tables").resolve(table);
  }

  /** Loads a file into a new table of the default schema. */
  void create(String table, String format, Path from, String... flags) throws IOException {
    List<String> command = command("table", "create", "main.default." + table, "--format", format);
    command.addAll(List.of("--from", from.toString()));
    command.addAll(List.of("--storage_location", files(table).toString()));
    command.addAll(List.of(flags));
    Rig.run(command);
  }

  Duration time(String... arguments) throws IOException {
    return Rig.time(command(arguments));
  }

  /** Fails unless a query gives one value, and that is the expected one. */
  void require(String query, long expected) throws IOException {
    String answer = Rig.run(command("sql", query, "--output", "csv"));
    if (!answer.lines().skip(1).toList().equals(List.of(Long.toString(expected)))) {
      throw new IOException("%s gave %s, and not %s".formatted(query, answer, expected));
    }
  }

  void delete() throws IOException {
    Rig.delete(root);
  }

  private List<String> command(String... arguments) {
    List<String> command = new ArrayList<>(rig.command(arguments));
    command.addAll(List.of("--data", data().toString()));
    return command;
  }
}
