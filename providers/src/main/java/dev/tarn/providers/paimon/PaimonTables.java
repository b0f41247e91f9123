package dev.tarn.providers.paimon;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.format.Draft;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTables;
import dev.tarn.formats.paimon.PaimonFailures;
import dev.tarn.formats.paimon.PaimonFormat;
import dev.tarn.formats.paimon.PaimonMetadata;
import dev.tarn.formats.paimon.PaimonSchemas;
import dev.tarn.formats.paimon.SchemaChanges;
import dev.tarn.formats.storage.StrayFiles;
import dev.tarn.json.paimon.PaimonTypes;
import dev.tarn.providers.source.Formats;
import dev.tarn.providers.source.Renaming;
import dev.tarn.storage.Location;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.hive.HiveCatalog;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FormatTable;
import org.apache.paimon.table.Table;
import org.jspecify.annotations.Nullable;

/** A catalog's tables, in neutral terms. */
record PaimonTables(Backend backend) implements SourceTables {
  private static final String PATH = "path";

  /** Dropping a table deletes these folders whole, wherever they are. */
  private static final List<String> EXTERNAL_PATHS =
      List.of("data-file.external-paths", "global-index.external-path");

  @Override
  public List<String> names(Name schema) {
    return backend.ask(
        ObjectKind.SCHEMA, schema, () -> backend.catalog().listTables(schema.last()));
  }

  @Override
  public Optional<Found<TableDefinition>> find(Name name) {
    return backend
        .find(ObjectKind.TABLE, name, () -> backend.catalog().getTable(Backend.identifier(name)))
        .map(table -> settled(name, table))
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
    String chosen = schema.options().get(PATH);
    // Only a metastore's tables lie where their maker says.
    if (chosen != null && backend.kind() == Backend.Kind.HIVE) {
      Location folder = Location.parseLiteral(chosen);
      if (!backend.storage().exists(folder.resolve("schema/schema-0"))) {
        StrayFiles.refuse(backend.storage(), folder, file -> false);
      }
    }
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
    if (changes.isEmpty()) {
      return;
    }
    Identifier table = Backend.identifier(name, branch);
    backend.act(
        ObjectKind.TABLE,
        name,
        () -> {
          if (changes.stream().anyMatch(PaimonTables::touchesColumns)) {
            PaimonMetadata.check(
                backend.storage(), backend.catalog().getTable(table), table, changes);
          }
          backend.catalog().alterTable(table, changes, false);
        });
  }

  /**
   * Empties a table and gives it another schema. Paimon's catalogs do that in two steps and check
   * the second too late, so it is done to the folder as for a native table.
   */
  void replace(Name name, Schema schema, Supplier<Draft> plan) {
    schema.options().keySet().forEach(this::checkOption);
    Draft draft = plan.get();
    if (backend.kind() == Backend.Kind.REST) {
      backend.act(
          ObjectKind.TABLE,
          name,
          () -> backend.catalog().replaceTable(Backend.identifier(name), schema, false));
      return;
    }
    backend.locked(
        ObjectKind.TABLE,
        name,
        null,
        () -> {
          Schema before = storedSchema(name);
          // A metastore may refuse the new columns, so it is asked first.
          tellMetastore(name, before, schema);
          try {
            return draft.write();
          } catch (TarnException e) {
            try {
              tellMetastore(name, schema, storedSchema(name));
            } catch (Exception stuck) {
              e.addSuppressed(stuck);
            }
            throw e;
          }
        });
  }

  /** The table, once a replace that a crash cut short is finished or given up. */
  private Table settled(Name name, Table table) {
    if (backend.kind() == Backend.Kind.REST || !(table instanceof FileStoreTable data)) {
      return table;
    }
    Location folder = Location.parseLiteral(data.location().toString());
    if (!PaimonMetadata.isBeingReplaced(backend.storage(), folder)) {
      return table;
    }
    return backend.locked(
        ObjectKind.TABLE,
        name,
        null,
        () -> {
          if (PaimonMetadata.settleReplace(backend.storage(), folder)) {
            tellMetastore(name, data.schema().toSchema(), storedSchema(name));
          }
          return backend.catalog().getTable(Backend.identifier(name));
        });
  }

  private Schema storedSchema(Name name) throws Catalog.TableNotExistException {
    return ((FileStoreTable) backend.catalog().getTable(Backend.identifier(name)))
        .schemaManager()
        .latest()
        .orElseThrow()
        .toSchema();
  }

  private void tellMetastore(Name name, Schema before, Schema after) throws Exception {
    if (backend.kind() == Backend.Kind.HIVE) {
      Set<String> stale = new HashSet<>(before.options().keySet());
      stale.removeAll(after.options().keySet());
      stale.remove(PATH);
      MetastoreBackend.describe(
          (HiveCatalog) backend.catalog(), Backend.identifier(name), after, stale);
    }
  }

  private static boolean touchesColumns(SchemaChange change) {
    return !(change instanceof SchemaChange.SetOption
        || change instanceof SchemaChange.RemoveOption
        || change instanceof SchemaChange.UpdateComment);
  }

  @Override
  public void drop(Name name, boolean purge) {
    if (!purge) {
      throw new UnsupportedException(
          "Paimon deletes a table's files when it drops the table. To drop %s so, ask for a purge."
              .formatted(name.display()));
    }
    requireOwnFolderOnly(name);
    backend.act(
        ObjectKind.TABLE,
        name,
        () -> {
          if (backend.kind() == Backend.Kind.HIVE) {
            MetastoreBackend.drop((HiveCatalog) backend.catalog(), Backend.identifier(name));
          } else {
            backend.catalog().dropTable(Backend.identifier(name), false);
          }
        });
  }

  /** Refuses a table whose drop would delete folders that other tables may share. */
  void requireOwnFolderOnly(Name name) {
    if (backend.kind() == Backend.Kind.REST) {
      return;
    }
    Optional<String> shared =
        backend
            .find(
                ObjectKind.TABLE,
                name,
                () -> {
                  try {
                    return everyOption(backend.catalog().getTable(Backend.identifier(name)));
                  } catch (RuntimeException e) {
                    // Paimon drops a table whose files are lost without looking for such folders.
                    return Set.<String>of();
                  }
                })
            .flatMap(options -> EXTERNAL_PATHS.stream().filter(options::contains).findFirst());
    if (shared.isPresent()) {
      throw new UnsupportedException(
          "Dropping %s would delete the whole of each folder that its option '%s' has named, which other tables may share. Drop it with Paimon's own client."
              .formatted(name.display(), shared.get()));
    }
  }

  /** The options of all schemas of all branches. */
  private static Set<String> everyOption(Table table) {
    if (!(table instanceof FileStoreTable data)) {
      return Set.of();
    }
    SchemaManager main = data.schemaManager();
    return Stream.concat(
            Stream.of(main), data.branchManager().branches().stream().map(main::copyWithBranch))
        .flatMap(schemas -> schemas.listAll().stream())
        .flatMap(schema -> schema.options().keySet().stream())
        .collect(Collectors.toSet());
  }

  TableDefinition load(Name name) {
    return find(name).orElseThrow(() -> new NotFoundException(ObjectKind.TABLE, name)).definition();
  }

  void checkOption(String option) {
    if (backend.kind() != Backend.Kind.REST && EXTERNAL_PATHS.contains(option)) {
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
