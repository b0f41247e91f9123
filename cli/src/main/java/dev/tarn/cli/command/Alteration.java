package dev.tarn.cli.command;

import dev.tarn.api.Change;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.cli.console.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code alter} that tables and views share. */
final class Alteration {
  @Option(
      names = "--new_name",
      paramLabel = "NAME",
      description = "Rename it. A full name moves it to another schema of its catalog.")
  private @Nullable String newName;

  @Option(
      names = "--comment",
      paramLabel = "TEXT",
      description = "Replace the comment. An empty text removes it.")
  private @Nullable String comment;

  /** Read only when parsing is over, when a mistake can be reported as the command's own. */
  private final List<Supplier<Change>> properties = new ArrayList<>();

  @Option(
      names = "--set_property",
      paramLabel = "KEY=VALUE",
      parameterConsumer = Repeatable.class,
      description = "Add or overwrite a property.")
  void setProperty(String assignment) {
    properties.add(() -> assignment(assignment));
  }

  @Option(
      names = "--remove_property",
      paramLabel = "KEY",
      parameterConsumer = Repeatable.class,
      description = "Remove a property.")
  void removeProperty(String key) {
    properties.add(() -> Change.removeProperty(key));
  }

  @Option(
      names = "--properties",
      paramLabel = "JSON",
      parameterConsumer = Repeatable.class,
      description = "Replace all properties, as in '{\"team\": \"data\"}'.")
  void replaceProperties(String json) {
    properties.add(() -> Change.replaceProperties(Values.properties(json)));
  }

  List<Change> changes() {
    List<Change> changes = new ArrayList<>();
    properties.forEach(change -> changes.add(change.get()));
    if (comment != null) {
      changes.add(Change.updateComment(comment.isEmpty() ? null : comment));
    }
    return changes;
  }

  Optional<Move> move(Name old) {
    return Optional.ofNullable(newName).map(text -> Names.move(old, text));
  }

  private static Change assignment(String text) {
    int equals = text.indexOf('=');
    if (equals < 1) {
      throw new UsageException("--set_property takes KEY=VALUE, such as team=data.");
    }
    return Change.setProperty(text.substring(0, equals), text.substring(equals + 1));
  }
}
