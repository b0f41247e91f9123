package dev.tarn.cli.command;

import dev.tarn.api.Change;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that give an object a new name or comment. */
final class Relabeling {
  @Option(names = "--new_name", paramLabel = "NAME", description = "Rename it.")
  private @Nullable String newName;

  @Option(
      names = "--comment",
      paramLabel = "TEXT",
      description = "Replace the comment. An empty text removes it.")
  private @Nullable String comment;

  List<Change> changes() {
    List<Change> changes = new ArrayList<>();
    if (newName != null) {
      changes.add(Change.rename(Names.part(newName)));
    }
    if (comment != null) {
      changes.add(Change.updateComment(comment.isEmpty() ? null : comment));
    }
    return changes;
  }
}
