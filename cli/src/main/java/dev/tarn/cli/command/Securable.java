package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.cli.console.UsageException;
import dev.tarn.json.unity.UnityPrivileges;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that name the object of a {@code permission} command. */
final class Securable {
  @Option(
      names = "--securable_type",
      paramLabel = "TYPE",
      required = true,
      description =
          "metastore, catalog, schema, table, view, volume, function, registered_model, topic, tag, policy, role, credential or external_location.")
  private String type = "";

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "The object's full name. A metastore needs none.")
  private @Nullable String bare;

  @Option(names = "--name", paramLabel = "NAME", description = "The same, as a flag.")
  private @Nullable String flagged;

  ObjectRef in(Name metalake, Tarn tarn) {
    ObjectKind kind = Values.parse("--securable_type", type, UnityPrivileges::kind);
    if (kind == ObjectKind.METALAKE) {
      return new ObjectRef(kind, metalake);
    }
    String text = Names.either("--name", bare, flagged);
    Name name =
        switch (kind) {
          case CATALOG, TAG, POLICY, ROLE, CREDENTIAL, EXTERNAL_LOCATION ->
              metalake.child(Names.part(text));
          case SCHEMA -> Names.schema(metalake, text);
          case TOPIC -> Names.topic(metalake, text);
          case TABLE, VIEW, FILESET, FUNCTION, MODEL -> Names.member(metalake, text);
          case METALAKE,
              PARTITION,
              COLUMN,
              MODEL_VERSION,
              TAGGING,
              BINDING,
              STATISTICS,
              JOB,
              USER,
              GROUP,
              TOKEN,
              GRANT,
              STORE ->
              throw new UsageException(
                  "A %s has no owner and no grants of its own.".formatted(kind.noun()));
        };
    return new ObjectRef(
        kind == ObjectKind.TABLE && isView(name, tarn) ? ObjectKind.VIEW : kind, name);
  }

  /** To Unity a view is a table. */
  private static boolean isView(Name name, Tarn tarn) {
    try {
      tarn.access().on(new ObjectRef(ObjectKind.VIEW, name));
      return true;
    } catch (NotFoundException | ForbiddenException | UnsupportedException e) {
      return false;
    }
  }
}
