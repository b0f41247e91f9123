package dev.tarn.cli.command;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.model.ModelInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.Presentation;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code registered_model} commands. */
@Command(name = "registered_model", description = "Create, list, get, update and delete models.")
public final class ModelCommands {
  private static final int FIRST_VERSION = 1;

  private final Console console;

  public ModelCommands(Console console) {
    this.console = console;
  }

  @Command(description = "Register a model, whose versions count from 1.")
  void create(@Mixin Names.OfModel name, @Mixin Description description, @Mixin SharedFlags flags) {
    Name model = name.in(flags.metalake());
    ModelDefinition definition =
        new ModelDefinition(description.comment(), description.properties(), FIRST_VERSION);
    flags.run(console, tarn -> print(tarn.models().create(model, definition), flags));
  }

  @Command(description = "List the models of a schema, or with none named those of all schemas.")
  void list(@Mixin Names.OfListedSchema schema, @Mixin Paging paging, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> {
          List<ModelInfo> models =
              schema.isGiven()
                  ? paging.fetch(
                      page -> tarn.models().list(schema.in(flags.metalake()), page), console)
                  : paging.among(everywhere(tarn, flags.metalake()), console);
          flags.printer(console).printAll(Presentation.MODEL, models);
        });
  }

  private static List<ModelInfo> everywhere(Tarn tarn, Name metalake) {
    return Page.<CatalogInfo>all(page -> tarn.catalogs().list(metalake.last(), page)).stream()
        .filter(catalog -> catalog.inUse() && !catalog.federated())
        .flatMap(catalog -> schemasBelow(tarn, catalog.name()))
        .flatMap(schema -> Page.<ModelInfo>all(page -> tarn.models().list(schema, page)).stream())
        .toList();
  }

  private static Stream<Name> schemasBelow(Tarn tarn, Name parent) {
    return Page.<SchemaInfo>all(page -> tarn.schemas().list(parent, page)).stream()
        .flatMap(
            schema -> Stream.concat(Stream.of(schema.name()), schemasBelow(tarn, schema.name())));
  }

  @Command(description = "Show a model.")
  void get(@Mixin Names.OfModel name, @Mixin SharedFlags flags) {
    flags.run(console, tarn -> print(tarn.models().load(name.in(flags.metalake())), flags));
  }

  @Command(description = "Rename a model, or replace its comment or properties.")
  void update(@Mixin Names.OfModel name, @Mixin Update update, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> print(tarn.models().alter(name.in(flags.metalake()), update.changes()), flags));
  }

  @Command(description = "Delete a model that has no versions, or with --force one that has.")
  void delete(@Mixin Names.OfModel name, @Mixin Force force, @Mixin SharedFlags flags) {
    Name model = name.in(flags.metalake());
    flags.drop(
        console,
        ObjectKind.MODEL,
        model,
        tarn -> {
          boolean empty = tarn.models().versions(model, new PageRequest(null, 1)).items().isEmpty();
          if (!empty && !force.confirmed(ObjectKind.MODEL, model, console)) {
            throw new NotEmptyException(
                ObjectKind.MODEL,
                "Model %s has versions. Delete them first, or give --force."
                    .formatted(model.display()));
          }
          tarn.models().drop(model);
        });
  }

  private void print(ModelInfo model, SharedFlags flags) {
    flags.printer(console).print(Presentation.MODEL, model);
  }
}
