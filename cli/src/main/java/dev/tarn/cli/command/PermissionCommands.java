package dev.tarn.cli.command;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.access.Grant;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.AccessPrinter;
import dev.tarn.json.unity.UnityPrivileges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code permission} commands. */
@Command(
    name = "permission",
    description = "Grant, deny and revoke privileges, and give objects away.")
public final class PermissionCommands {
  private final Console console;

  public PermissionCommands(Console console) {
    this.console = console;
  }

  /** The flags that say what to grant or revoke. */
  static final class Privileges {
    @Option(
        names = "--privilege",
        paramLabel = "PRIVILEGE",
        required = true,
        split = ",",
        description =
            "In Unity's words, as 'USE CATALOG' or SELECT, or in Tarn's, as SELECT_TABLE.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--deny", description = "A denial, which wins over any grant.")
    private boolean denied;

    List<Grant> of(ObjectRef object, ObjectRef principal) {
      return names.stream()
          .flatMap(
              name ->
                  Values.parse(
                      "--privilege",
                      name.strip(),
                      text -> UnityPrivileges.read(text, object.kind()))
                      .stream())
          .map(privilege -> new Grant(object, principal, privilege, denied))
          .toList();
    }
  }

  @Command(description = "Grant or deny privileges on an object, and on all under it.")
  void create(
      @Mixin Securable securable,
      @Mixin Grantee grantee,
      @Mixin Privileges privileges,
      @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> {
          ObjectRef object = securable.in(flags.metalake(), tarn);
          tarn.access()
              .change(List.of(), privileges.of(object, grantee.in(flags.metalake(), tarn)));
          printer(flags).printGrantsOn(tarn.access().on(object));
        });
  }

  @Command(description = "Revoke privileges, or with --deny lift their denial.")
  void delete(
      @Mixin Securable securable,
      @Mixin Grantee grantee,
      @Mixin Privileges privileges,
      @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> {
          ObjectRef object = securable.in(flags.metalake(), tarn);
          List<Grant> revoked = privileges.of(object, grantee.in(flags.metalake(), tarn));
          // Read first, since callers can revoke their own sight of the object.
          List<Grant> before = tarn.access().on(object);
          tarn.access().change(revoked, List.of());
          if (Collections.disjoint(before, revoked)) {
            console.remark(
                "The %s had no such grant of its own, so nothing changed.".formatted(object));
          }
          printer(flags)
              .printGrantsOn(before.stream().filter(grant -> !revoked.contains(grant)).toList());
        });
  }

  @Command(description = "Show the grants and denials on an object itself.")
  void get(@Mixin Securable securable, @Mixin Grantee grantee, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> {
          List<Grant> grants = tarn.access().on(securable.in(flags.metalake(), tarn));
          ObjectRef wanted = grantee.isGiven() ? grantee.in(flags.metalake(), tarn) : null;
          printer(flags)
              .printGrantsOn(
                  grants.stream()
                      .filter(grant -> wanted == null || grant.principal().equals(wanted))
                      .toList());
        });
  }

  @Command(description = "List the grants and denials that name a user, a group or a role.")
  void list(@Mixin Grantee grantee, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> printer(flags).printGrants(tarn.access().to(grantee.in(flags.metalake(), tarn))));
  }

  @Command(description = "Show an object's owner, or with --principal give the object away.")
  void owner(@Mixin Securable securable, @Mixin Grantee grantee, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> {
          ObjectRef object = securable.in(flags.metalake(), tarn);
          if (grantee.isGiven()) {
            ObjectRef owner = grantee.in(flags.metalake(), tarn);
            tarn.access().setOwner(object, owner);
            printer(flags).printOwner(object, owner);
          } else {
            printer(flags).printOwner(object, tarn.access().owner(object));
          }
        });
  }

  private AccessPrinter printer(SharedFlags flags) {
    return new AccessPrinter(console, flags.output());
  }
}
