package dev.tarn.cli.command;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.VersionChange;
import dev.tarn.api.model.ModelVersion;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.Presentation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code model_version} commands. */
@Command(name = "model_version", description = "Manage the versions of a registered model.")
public final class ModelVersionCommands {
  private final Console console;

  static final class Version {
    @Option(
        names = "--version",
        paramLabel = "N",
        required = true,
        description = "The version's number, or an alias.")
    private String text = "";
  }

  public ModelVersionCommands(Console console) {
    this.console = console;
  }

  @Command(
      description = "Add a version, which is pending until it is finalized. Nothing is copied.")
  void create(
      @Mixin Names.OfModel name,
      @Option(
              names = "--source",
              paramLabel = "URI",
              required = true,
              description = "Where its files come from.")
          String source,
      @Option(names = "--run_id", paramLabel = "ID", description = "The run that made it.")
          @Nullable String run,
      @Mixin Description description,
      @Mixin SharedFlags flags) {
    Name model = name.in(flags.metalake());
    Map<String, String> properties = new HashMap<>(description.properties());
    if (run != null) {
      properties.put(VersionDefinition.RUN_ID, run);
    }
    VersionDefinition definition =
        new VersionDefinition(
            Map.of(VersionDefinition.UNNAMED, source),
            List.of(),
            description.comment(),
            properties,
            /* hosted= */ true);
    flags.run(console, tarn -> print(tarn.models().addVersion(model, definition), flags));
  }

  @Command(description = "List the versions of a model.")
  void list(@Mixin Names.OfModel name, @Mixin Paging paging, @Mixin SharedFlags flags) {
    Name model = name.in(flags.metalake());
    flags.run(
        console,
        tarn -> {
          List<ModelVersion> versions =
              paging.fetch(page -> tarn.models().versions(model, page), console);
          flags.printer(console).printAll(Presentation.MODEL_VERSION, versions);
        });
  }

  @Command(description = "Show a version.")
  void get(@Mixin Names.OfModel name, @Mixin Version version, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> print(tarn.models().loadVersion(name.in(flags.metalake()), version.text), flags));
  }

  @Command(description = "Replace a version's comment.")
  void update(
      @Mixin Names.OfModel name,
      @Mixin Version version,
      @Option(
              names = "--comment",
              paramLabel = "TEXT",
              required = true,
              description = "An empty text removes the comment.")
          String comment,
      @Mixin SharedFlags flags) {
    alter(name, version, Change.updateComment(comment.isEmpty() ? null : comment), flags);
  }

  @Command(name = "finalize", description = "Say that a version's files are all in its folder.")
  void finish(@Mixin Names.OfModel name, @Mixin Version version, @Mixin SharedFlags flags) {
    alter(name, version, new VersionChange.Finish(), flags);
  }

  @Command(description = "Delete a version. Its number is not used again.")
  void delete(@Mixin Names.OfModel name, @Mixin Version version, @Mixin SharedFlags flags) {
    Name model = name.in(flags.metalake());
    flags.drop(
        console,
        ObjectKind.MODEL_VERSION,
        model.child(version.text),
        tarn -> tarn.models().dropVersion(model, version.text));
  }

  private void alter(Names.OfModel name, Version version, VersionChange change, SharedFlags flags) {
    Name model = name.in(flags.metalake());
    flags.run(
        console,
        tarn -> print(tarn.models().alterVersion(model, version.text, List.of(change)), flags));
  }

  private void print(ModelVersion version, SharedFlags flags) {
    flags.printer(console).print(Presentation.MODEL_VERSION, version);
  }
}
