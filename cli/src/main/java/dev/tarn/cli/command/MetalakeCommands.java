package dev.tarn.cli.command;

import dev.tarn.api.MetalakeInfo;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.Presentation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code metalake} commands. */
@Command(
    name = "metalake",
    description = "Create, list, get, update, enable, disable and delete metalakes.")
public final class MetalakeCommands {
  private final Console console;

  public MetalakeCommands(Console console) {
    this.console = console;
  }

  @Command(description = "Create a metalake: a set of catalogs, apart from all others.")
  void create(
      @Mixin Names.OfMetalake name, @Mixin Description description, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn ->
            print(
                tarn.metalakes()
                    .create(name.or(flags), description.comment(), description.properties()),
                flags));
  }

  @Command(description = "List metalakes.")
  void list(@Mixin Paging paging, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .printAll(Presentation.METALAKE, paging.fetch(tarn.metalakes()::list, console)));
  }

  @Command(description = "Show a metalake.")
  void get(@Mixin Names.OfMetalake name, @Mixin SharedFlags flags) {
    flags.run(console, tarn -> print(tarn.metalakes().load(name.or(flags)), flags));
  }

  @Command(description = "Rename a metalake, or replace its comment or properties.")
  void update(@Mixin Names.OfMetalake name, @Mixin Update update, @Mixin SharedFlags flags) {
    flags.run(
        console, tarn -> print(tarn.metalakes().alter(name.or(flags), update.changes()), flags));
  }

  @Command(description = "Put a disabled metalake back in use.")
  void enable(@Mixin Names.OfMetalake name, @Mixin SharedFlags flags) {
    setInUse(name.or(flags), true, flags);
  }

  @Command(description = "Keep a metalake and all in it, but let nobody reach what it holds.")
  void disable(@Mixin Names.OfMetalake name, @Mixin SharedFlags flags) {
    setInUse(name.or(flags), false, flags);
  }

  private void setInUse(String metalake, boolean inUse, SharedFlags flags) {
    flags.run(console, tarn -> tarn.metalakes().setInUse(metalake, inUse));
    flags.printer(console).printInUse(ObjectKind.METALAKE, Name.of(metalake), inUse);
  }

  @Command(description = "Delete a metalake that is empty, or with --force one that is not.")
  void delete(@Mixin Names.OfMetalake name, @Mixin Force force, @Mixin SharedFlags flags) {
    Name metalake = Name.of(name.or(flags));
    flags.drop(
        console,
        ObjectKind.METALAKE,
        metalake,
        tarn ->
            tarn.metalakes()
                .drop(metalake.last(), force.mode(ObjectKind.METALAKE, metalake, console)));
  }

  private void print(MetalakeInfo metalake, SharedFlags flags) {
    flags.printer(console).print(Presentation.METALAKE, metalake);
  }
}
