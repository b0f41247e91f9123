package dev.tarn.cli.command;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.PrincipalInfo;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.Presentation;
import dev.tarn.json.unity.ScimUsers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The {@code user} commands. As in Unity Catalog, a user goes by --email, and --name is for people.
 */
@Command(name = "user", description = "Manage the users of a metalake.")
public final class UserCommands {
  private final Console console;

  public UserCommands(Console console) {
    this.console = console;
  }

  /** The argument that names a user who exists. */
  static final class Who {
    @Parameters(arity = "0..1", paramLabel = "USER", description = "The user's name or id.")
    private @Nullable String bare;

    @Option(names = "--id", paramLabel = "USER", description = "The same, as a flag.")
    private @Nullable String flagged;

    /** An identity provider's names can look like ids, so an id that nobody has is a name. */
    Name in(Name metalake, Tarn tarn) {
      String text = Names.either("--id", bare, flagged);
      Name named = PrincipalName.in(metalake, text);
      try {
        return Identifiers.parse(text).map(id -> tarn.users().loadById(id).name()).orElse(named);
      } catch (NotFoundException e) {
        return named;
      }
    }
  }

  /** The flags that describe a user. */
  static final class Details {
    @Option(
        names = "--email",
        paramLabel = "USER",
        description = "The name that tokens and grants know the user by. It cannot change.")
    private @Nullable String email;

    @Option(names = "--name", paramLabel = "TEXT", description = "The user's full name.")
    private @Nullable String fullName;

    @Option(
        names = "--external_id",
        paramLabel = "ID",
        description = "The user's id at an identity provider.")
    private @Nullable String externalId;

    Map<String, String> properties() {
      Map<String, String> properties = new HashMap<>();
      if (fullName != null) {
        properties.put(PrincipalDefinition.DISPLAY_NAME, fullName);
      }
      if (externalId != null) {
        properties.put(PrincipalDefinition.EXTERNAL_ID, externalId);
      }
      return properties;
    }
  }

  @Command(description = "Add a user.")
  void create(
      @Parameters(arity = "0..1", paramLabel = "USER", description = "The same as --email.")
          @Nullable String bare,
      @Mixin Details details,
      @Mixin SharedFlags flags) {
    Name name = PrincipalName.in(flags.metalake(), Names.either("--email", bare, details.email));
    flags.run(
        console,
        tarn ->
            print(
                tarn.users().create(name, new PrincipalDefinition(null, details.properties())),
                flags));
  }

  @Command(description = "List users.")
  void list(
      @Option(
              names = "--filter",
              paramLabel = "FILTER",
              description = "Such as 'userName sw \"a\"'.")
          @Nullable String filter,
      @Option(
              names = "--start_index",
              paramLabel = "N",
              converter = Values.Count.class,
              description = "The first to list, counting from 1.")
          long start,
      @Option(
              names = "--count",
              paramLabel = "N",
              converter = Values.Count.class,
              description = "The most to list. Default, or 0: all.")
          long count,
      @Mixin SharedFlags flags) {
    Predicate<PrincipalInfo> wanted =
        filter == null ? user -> true : Values.parse("--filter", filter, ScimUsers::filter);
    flags.run(
        console,
        tarn ->
            flags
                .printer(console)
                .printAll(
                    Presentation.USER,
                    Page.all(page -> tarn.users().list(flags.metalake(), page)).stream()
                        .filter(wanted)
                        .skip(Math.max(0, start - 1))
                        .limit(count == 0 ? Long.MAX_VALUE : count)
                        .toList()));
  }

  @Command(description = "Show a user.")
  void get(@Mixin Who who, @Mixin SharedFlags flags) {
    flags.run(console, tarn -> print(tarn.users().load(who.in(flags.metalake(), tarn)), flags));
  }

  @Command(description = "Change a user's full name or external id. An empty text removes it.")
  void update(@Mixin Who who, @Mixin Details details, @Mixin SharedFlags flags) {
    List<Change> changes = new ArrayList<>();
    details
        .properties()
        .forEach(
            (key, value) ->
                changes.add(
                    value.isEmpty() ? Change.removeProperty(key) : Change.setProperty(key, value)));
    if (details.email != null) {
      changes.add(Change.rename(details.email));
    }
    if (changes.isEmpty()) {
      throw new UsageException("Nothing to change. Give --name or --external_id.");
    }
    alter(who, changes, flags);
  }

  @Command(description = "Suspend all that a user may do in the metalake.")
  void disable(@Mixin Who who, @Mixin SharedFlags flags) {
    alter(who, List.of(new PrincipalChange.SetActive(false)), flags);
  }

  @Command(description = "End a user's suspension.")
  void enable(@Mixin Who who, @Mixin SharedFlags flags) {
    alter(who, List.of(new PrincipalChange.SetActive(true)), flags);
  }

  @Command(description = "Delete a user.")
  void delete(@Mixin Who who, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> {
          Name name = who.in(flags.metalake(), tarn);
          tarn.users().drop(name);
          flags.printDeleted(console, ObjectKind.USER, name, tarn);
        });
  }

  private void alter(Who who, List<? extends PrincipalChange> changes, SharedFlags flags) {
    flags.run(
        console, tarn -> print(tarn.users().alter(who.in(flags.metalake(), tarn), changes), flags));
  }

  private void print(PrincipalInfo user, SharedFlags flags) {
    flags.printer(console).print(Presentation.USER, user);
  }
}
