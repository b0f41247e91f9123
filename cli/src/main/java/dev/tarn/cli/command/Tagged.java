package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.cli.console.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name the object of a {@code tag} command. */
final class Tagged {
  @Option(names = "--catalog", paramLabel = "NAME", description = "A catalog.")
  private @Nullable String catalog;

  @Option(names = "--schema", paramLabel = "NAME", description = "catalog.schema")
  private @Nullable String schema;

  @Option(names = "--table", paramLabel = "NAME", description = "catalog.schema.table")
  private @Nullable String table;

  @Option(names = "--view", paramLabel = "NAME", description = "catalog.schema.view")
  private @Nullable String view;

  @Option(names = "--column", paramLabel = "NAME", description = "A column of that table or view.")
  private @Nullable String column;

  @Option(names = "--volume", paramLabel = "NAME", description = "catalog.schema.volume")
  private @Nullable String volume;

  @Option(names = "--function", paramLabel = "NAME", description = "catalog.schema.function")
  private @Nullable String function;

  @Option(names = "--registered_model", paramLabel = "NAME", description = "catalog.schema.model")
  private @Nullable String model;

  @Option(names = "--topic", paramLabel = "NAME", description = "catalog.default.topic")
  private @Nullable String topic;

  /** The object, if one is named. */
  Optional<ObjectRef> find(Name metalake) {
    List<ObjectRef> named = new ArrayList<>();
    if (catalog != null) {
      named.add(new ObjectRef(ObjectKind.CATALOG, metalake.child(Names.part(catalog))));
    }
    if (schema != null) {
      named.add(new ObjectRef(ObjectKind.SCHEMA, Names.schema(metalake, schema)));
    }
    if (topic != null) {
      named.add(new ObjectRef(ObjectKind.TOPIC, Names.topic(metalake, topic)));
    }
    addMember(named, ObjectKind.TABLE, metalake, table);
    addMember(named, ObjectKind.VIEW, metalake, view);
    addMember(named, ObjectKind.FILESET, metalake, volume);
    addMember(named, ObjectKind.FUNCTION, metalake, function);
    addMember(named, ObjectKind.MODEL, metalake, model);
    if (named.size() > 1) {
      throw new UsageException(
          "Name one object, by its full name, as in --table main.default.orders.");
    }
    if (column == null) {
      return named.stream().findFirst();
    }
    if (table == null && view == null) {
      throw new UsageException("--column needs a --table or a --view.");
    }
    return Optional.of(new ObjectRef(ObjectKind.COLUMN, named.get(0).name().child(column)));
  }

  ObjectRef in(Name metalake) {
    return find(metalake)
        .orElseThrow(
            () -> new UsageException("Name the object, as in --table main.default.orders."));
  }

  private static void addMember(
      List<ObjectRef> named, ObjectKind kind, Name metalake, @Nullable String text) {
    if (text != null) {
      named.add(new ObjectRef(kind, Names.member(metalake, text)));
    }
  }
}
