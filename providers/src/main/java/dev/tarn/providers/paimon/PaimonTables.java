package dev.tarn.providers.paimon;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTables;
import dev.tarn.core.storage.Location;
import dev.tarn.formats.paimon.PaimonFailures;
import dev.tarn.formats.paimon.PaimonFormat;
import dev.tarn.formats.paimon.PaimonSchemas;
import dev.tarn.formats.paimon.SchemaChanges;
import dev.tarn.json.paimon.PaimonTypes;
import dev.tarn.providers.source.Formats;
import dev.tarn.providers.source.Renaming;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FormatTable;
import org.apache.paimon.table.Table;
import org.jspecify.annotations.Nullable;

/** A catalog's tables, in neutral terms. */
record PaimonTables(Backend backend) implements SourceTables {
  private static final String PATH = "path";

  /** Dropping a table deletes these folders whole, wherever they are. */
  private static final String EXTERNAL_PATHS = "data-file.external-paths";

  @Override
  public List<String> names(Name schema) {
    return backend.ask(
        ObjectKind.SCHEMA, schema, () -> backend.catalog().listTables(schema.last()));
  }

  @Override
  public Optional<Found<TableDefinition>> find(Name name) {
    return backend
        .find(ObjectKind.TABLE, name, () -> backend.catalog().getTable(Backend.identifier(name)))
        .map(
            table ->
                Found.of(describe(name, table), table.options().get("owner"), null, null)
                    .withId(idOf(name, table)));
  }

  @Override
  public boolean exists(Name name) {
    try {
      return find(name).isPresent();
    } catch (StorageException | UnsupportedException e) {
      return true;
    }
  }

  @Override
  public void create(Name name, TableDefinition table) {
    Formats.require(PaimonFormat.NAME, name, table);
    try {
      PaimonTypes.write(table.columns());
    } catch (InvalidArgumentException e) {
      // Gravitino's clients expect this of a type that Paimon lacks.
      throw new UnsupportedException(e.getMessage(), e);
    }
    Schema schema = PaimonSchemas.of(table);
    if (table.location() != null) {
      schema.options().put(PATH, Location.parse(table.location()).toLiteral());
    }
    create(name, schema);
  }

  void create(Name name, Schema schema) {
    backend.checkNew(name);
    schema.options().keySet().forEach(this::checkOption);
    backend.act(
        ObjectKind.TABLE,
        name,
        () -> backend.catalog().createTable(Backend.identifier(name), schema, false));
  }

  @Override
  public boolean isManaged(TableDefinition table) {
    return true;
  }

  @Override
  public void alter(Name name, Name target, Function<TableDefinition, Alteration> plan) {
    TableDefinition before = load(name);
    List<SchemaChange> changes =
        PaimonFailures.explained(() -> SchemaChanges.of(before, plan.apply(before)));
    backend.checkNew(target);
    if (!target.equals(name)
        && backend.kind() != Backend.Kind.REST
        && !Location.parse(requireNonNull(before.location())).isLocal()) {
      throw new UnsupportedException(
          "Paimon renames a table by moving its folder, which an object store cannot do in one step. Copy %s to a new table instead."
              .formatted(name.display()));
    }
    Renaming.around(
        name,
        target,
        (from, to) ->
            backend.act(
                ObjectKind.TABLE,
                to,
                () ->
                    backend
                        .catalog()
                        .renameTable(Backend.identifier(from), Backend.identifier(to), false)),
        () -> alter(target, null, changes));
  }

  /** Changes a branch's schema; null is the main one. */
  void alter(Name name, @Nullable String branch, List<SchemaChange> changes) {
    for (SchemaChange change : changes) {
      if (change instanceof SchemaChange.SetOption set) {
        checkOption(set.key());
      }
    }
    if (!changes.isEmpty()) {
      backend.act(
          ObjectKind.TABLE,
          name,
          () ->
              backend
                  .catalog()
                  .alterTable(
                      new org.apache.paimon.catalog.Identifier(
                          name.parent().last(), name.last(), branch),
                      changes,
                      false));
    }
  }

  @Override
  public void drop(Name name, boolean purge) {
    if (!purge) {
      throw new UnsupportedException(
          "Paimon deletes a table's files when it drops the table. To drop %s so, ask for a purge."
              .formatted(name.display()));
    }
    backend.act(
        ObjectKind.TABLE, name, () -> backend.catalog().dropTable(Backend.identifier(name), false));
  }

  TableDefinition load(Name name) {
    return find(name).orElseThrow(() -> new NotFoundException(ObjectKind.TABLE, name)).definition();
  }

  void checkOption(String option) {
    if (backend.kind() != Backend.Kind.REST && option.equals(EXTERNAL_PATHS)) {
      throw new InvalidArgumentException(
          "The option '%s' cannot be set through Tarn, since dropping the table would delete the folders that it names."
              .formatted(option));
    }
  }

  /**
   * Only a REST backend has ids. Elsewhere the moment in a table's first schema serves, which
   * unlike the library's stand-in for an id outlasts a rename and a copy of the files.
   */
  private @Nullable String idOf(Name name, Table table) {
    if (backend.kind() == Backend.Kind.REST) {
      return table.uuid();
    }
    if (!(table instanceof FileStoreTable stored)) {
      return null;
    }
    long made =
        stored.schema().id() == 0
            ? stored.schema().timeMillis()
            : backend.ask(
                ObjectKind.TABLE,
                name,
                () ->
                    stored.schemaManager().schemaExists(0)
                        ? stored.schemaManager().schema(0).timeMillis()
                        : 0);
    return made == 0 ? null : Long.toString(made);
  }

  private static TableDefinition describe(Name name, Table table) {
    String path = table instanceof FormatTable files ? files.location() : table.options().get(PATH);
    if (path == null) {
      throw new UnsupportedException(
          "%s is a kind of Paimon table that has no location, which Tarn cannot describe."
              .formatted(name.display()));
    }
    return PaimonSchemas.describe(
        PaimonFailures.explained(
            () ->
                new Schema(
                    table.rowType().getFields(),
                    table.partitionKeys(),
                    table.primaryKeys(),
                    table.options(),
                    table.comment().orElse(null))),
        Location.parseLiteral(path));
  }
}
