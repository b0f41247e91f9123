package dev.tarn.cli.command;

import dev.tarn.api.Change;
import dev.tarn.cli.console.UsageException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code update}. */
final class Update {
  @Mixin private Relabeling labels = new Relabeling();

  @Option(
      names = "--properties",
      paramLabel = "JSON",
      description = "Replace all properties, as in '{\"team\": \"data\"}'.")
  private @Nullable String properties;

  List<Change> changes() {
    List<Change> changes = new ArrayList<>(labels.changes());
    if (properties != null) {
      changes.add(Change.replaceProperties(Values.properties(properties)));
    }
    if (changes.isEmpty()) {
      throw new UsageException("Nothing to change. Give --new_name, --comment or --properties.");
    }
    return changes;
  }
}
