package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.Presentation;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code group} commands. */
@Command(name = "group", description = "Manage groups of users.")
public final class GroupCommands {
  private final Console console;

  public GroupCommands(Console console) {
    this.console = console;
  }

  @Command(description = "Create a group.")
  void create(@Mixin PrincipalName name, @Mixin Description description, @Mixin SharedFlags flags) {
    Name group = name.in(flags.metalake());
    PrincipalDefinition definition =
        new PrincipalDefinition(description.comment(), description.properties());
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .print(Presentation.GROUP, tarn.groups().create(group, definition)));
  }

  @Command(description = "List groups.")
  void list(@Mixin Paging paging, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .printAll(
                    Presentation.GROUP,
                    paging.fetch(page -> tarn.groups().list(flags.metalake(), page), console)));
  }

  @Command(description = "Show a group.")
  void get(@Mixin PrincipalName name, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .print(Presentation.GROUP, tarn.groups().load(name.in(flags.metalake()))));
  }

  @Command(description = "Put a user in a group.")
  void add(
      @Mixin PrincipalName name,
      @Option(
              names = "--user",
              paramLabel = "USER",
              required = true,
              description = "The user's name.")
          String user,
      @Mixin SharedFlags flags) {
    alter(
        user, new PrincipalChange.Join(ObjectKind.GROUP, name.in(flags.metalake()).last()), flags);
  }

  @Command(description = "Take a user out of a group.")
  void remove(
      @Mixin PrincipalName name,
      @Option(
              names = "--user",
              paramLabel = "USER",
              required = true,
              description = "The user's name.")
          String user,
      @Mixin SharedFlags flags) {
    alter(
        user, new PrincipalChange.Leave(ObjectKind.GROUP, name.in(flags.metalake()).last()), flags);
  }

  @Command(description = "List the users who were put in a group, as far as you may see them.")
  void members(@Mixin PrincipalName name, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> {
          String group = tarn.groups().load(name.in(flags.metalake())).name().last();
          flags
              .printer(console)
              .printAll(
                  Presentation.USER,
                  Page.all(page -> tarn.users().list(flags.metalake(), page)).stream()
                      .filter(user -> user.groups().contains(group))
                      .toList());
        });
  }

  @Command(description = "Delete a group. Its users stay.")
  void delete(@Mixin PrincipalName name, @Mixin SharedFlags flags) {
    Name group = name.in(flags.metalake());
    flags.drop(console, ObjectKind.GROUP, group, tarn -> tarn.groups().drop(group));
  }

  private void alter(String user, PrincipalChange change, SharedFlags flags) {
    Name name = PrincipalName.in(flags.metalake(), user);
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .print(Presentation.USER, tarn.users().alter(name, List.of(change))));
  }
}
