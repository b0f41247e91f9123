package dev.tarn.cli.command;

import dev.tarn.api.Change;
import dev.tarn.cli.console.UsageException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code update}. */
final class Update {
  @Option(names = "--new_name", paramLabel = "NAME", description = "Rename it.")
  private @Nullable String newName;

  @Option(
      names = "--comment",
      paramLabel = "TEXT",
      description = "Replace the comment. An empty text removes it.")
  private @Nullable String comment;

  @Option(
      names = "--properties",
      paramLabel = "JSON",
      description = "Replace all properties, as in '{\"team\": \"data\"}'.")
  private @Nullable String properties;

  List<Change> changes() {
    List<Change> changes = new ArrayList<>();
    if (newName != null) {
      changes.add(Change.rename(Names.part(newName)));
    }
    if (comment != null) {
      changes.add(Change.updateComment(comment.isEmpty() ? null : comment));
    }
    if (properties != null) {
      changes.add(Change.replaceProperties(Values.properties(properties)));
    }
    if (changes.isEmpty()) {
      throw new UsageException("Nothing to change. Give --new_name, --comment or --properties.");
    }
    return changes;
  }
}
