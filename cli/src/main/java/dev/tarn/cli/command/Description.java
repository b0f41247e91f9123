package dev.tarn.cli.command;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that describe any new object. */
final class Description {
  @Option(names = "--comment", paramLabel = "TEXT", description = "What it is for.")
  private @Nullable String comment;

  @Option(
      names = "--properties",
      paramLabel = "JSON",
      description = "Properties, such as '{\"team\": \"data\"}'.")
  private @Nullable String properties;

  @Nullable String comment() {
    return comment;
  }

  Map<String, String> properties() {
    return properties == null ? Map.of() : Values.properties(properties);
  }
}
