package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.PrincipalInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.Presentation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code role} commands. */
@Command(name = "role", description = "Manage roles, and give them to users and groups.")
public final class RoleCommands {
  private final Console console;

  public RoleCommands(Console console) {
    this.console = console;
  }

  /** The flags that name who gets or loses a role. */
  static final class Holder {
    @Option(names = "--user", paramLabel = "USER", description = "A user.")
    private @Nullable String user;

    @Option(names = "--group", paramLabel = "GROUP", description = "A group.")
    private @Nullable String group;
  }

  @Command(description = "Create a role. 'permission create' gives it privileges.")
  void create(@Mixin PrincipalName name, @Mixin Description description, @Mixin SharedFlags flags) {
    Name role = name.in(flags.metalake());
    PrincipalDefinition definition =
        new PrincipalDefinition(description.comment(), description.properties());
    flags.run(console, tarn -> print(tarn.roles().create(role, definition), flags));
  }

  @Command(description = "List roles.")
  void list(@Mixin Paging paging, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .printAll(
                    Presentation.ROLE,
                    paging.fetch(page -> tarn.roles().list(flags.metalake(), page), console)));
  }

  @Command(description = "Show a role. 'permission list' shows its privileges.")
  void get(@Mixin PrincipalName name, @Mixin SharedFlags flags) {
    flags.run(console, tarn -> print(tarn.roles().load(name.in(flags.metalake())), flags));
  }

  @Command(description = "Rename a role, or replace its comment or properties.")
  void update(@Mixin PrincipalName name, @Mixin Update update, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> print(tarn.roles().alter(name.in(flags.metalake()), update.changes()), flags));
  }

  @Command(description = "Give a role to a user or a group.")
  void give(@Mixin PrincipalName name, @Mixin Holder holder, @Mixin SharedFlags flags) {
    alter(
        holder, new PrincipalChange.Join(ObjectKind.ROLE, name.in(flags.metalake()).last()), flags);
  }

  @Command(description = "Take a role from a user or a group.")
  void take(@Mixin PrincipalName name, @Mixin Holder holder, @Mixin SharedFlags flags) {
    alter(
        holder,
        new PrincipalChange.Leave(ObjectKind.ROLE, name.in(flags.metalake()).last()),
        flags);
  }

  @Command(description = "Delete a role, and take it from all who have it.")
  void delete(@Mixin PrincipalName name, @Mixin SharedFlags flags) {
    Name role = name.in(flags.metalake());
    flags.drop(console, ObjectKind.ROLE, role, tarn -> tarn.roles().drop(role));
  }

  private void alter(Holder holder, PrincipalChange change, SharedFlags flags) {
    boolean isUser = holder.user != null;
    if (isUser == (holder.group != null)) {
      throw new UsageException("Give either --user or --group.");
    }
    Name name =
        PrincipalName.in(flags.metalake(), Names.either("--user", holder.user, holder.group));
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .print(
                    isUser ? Presentation.USER : Presentation.GROUP,
                    (isUser ? tarn.users() : tarn.groups()).alter(name, List.of(change))));
  }

  private void print(PrincipalInfo role, SharedFlags flags) {
    flags.printer(console).print(Presentation.ROLE, role);
  }
}
