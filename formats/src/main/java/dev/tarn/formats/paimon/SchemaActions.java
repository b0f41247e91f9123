package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.storage.StrayFiles;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.ResourceFault;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.List;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.catalog.CatalogUtils;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** What is asked of a table's schemas, and done to them. */
final class SchemaActions {
  private SchemaActions() {}

  /** The parts of Paimon's description of a table that only its format knows. */
  static JsonNode table(Storage storage, TableState state, @Nullable String branch) {
    TableSchema schema =
        branch == null
            ? States.schema(storage, state)
            : States.folder(storage, state).on(branch).schema();
    Location location = States.location(state);
    String spelled = schema.options().get(CoreOptions.PATH.key());
    return Json.object()
        .put("path", spelled != null && spells(spelled, location) ? spelled : location.toLiteral())
        .put("schemaId", schema.id())
        .set("schema", PaimonJson.write(schema.toSchema()));
  }

  static JsonNode get(TableFolder folder, String version) {
    List<Long> ids = folder.schemas().listAllIds().stream().sorted().toList();
    long id =
        switch (version) {
          case "EARLIEST" -> ids.get(0);
          case "LATEST" -> ids.get(ids.size() - 1);
          default ->
              ids.stream()
                  .filter(each -> each.toString().equals(version))
                  .findFirst()
                  .orElseThrow(() -> ResourceFault.Resource.SCHEMA.missing(version));
        };
    return Json.object().set("schema", PaimonJson.write(folder.schemas().schema(id)));
  }

  static JsonNode list(TableFolder folder, Fields request) {
    return Versions.page(
        "schemas", folder.schemas().listAllIds(), request, id -> folder.schemas().schema(id));
  }

  static Draft alter(
      Storage storage,
      TableState state,
      @Nullable String branch,
      List<SchemaChange> changes,
      Identifier table) {
    if (changes.isEmpty()) {
      return Draft.of(state);
    }
    if (!States.hasFiles(state)) {
      TableSchema before = States.schema(storage, state);
      TableSchema next = SchemaChanges.apply(before, changes, true, table);
      if (!before.fields().equals(next.fields())
          && StrayFiles.mayLieIn(storage, States.location(state))) {
        KeptValues.require(before, changes, next);
      }
      return Draft.of(States.of(next, States.location(state)));
    }
    TableFolder folder = States.folder(storage, state).on(branch);
    TableSchema before = folder.isMain() ? States.schema(storage, state) : folder.schema();
    TableSchema next =
        SchemaChanges.apply(before, changes, folder.snapshots().latestSnapshotId() != null, table);
    KeptValues.require(before, changes, next);
    return FileDraft.of(
        folder,
        folder.isMain() ? States.of(next, folder.location()) : state,
        () -> commit(folder, next));
  }

  /** Empties the table and gives it an unrelated schema. */
  static Draft replace(Storage storage, TableState state, Schema schema) {
    CatalogUtils.validateCreateTable(schema, false);
    if (!States.hasFiles(state.definition().properties()) || !States.hasFiles(schema.options())) {
      throw new UnsupportedException(
          "replaceTable does not support format tables or object tables. Drop and re-create the table instead.");
    }
    TableFolder folder = States.folder(storage, state);
    TableSchema before = States.schema(storage, state);
    if (!before.partitionKeys().equals(schema.partitionKeys())) {
      throw new UnsupportedException(
          "replaceTable does not support changing partition keys, from %s to %s. Drop and re-create the table instead."
              .formatted(before.partitionKeys(), schema.partitionKeys()));
    }
    String path = schema.options().get(CoreOptions.PATH.key());
    if (path != null && !spells(path, folder.location())) {
      throw new UnsupportedException(
          "replaceTable does not move a table. Drop and re-create it instead.");
    }
    TableSchema next = TableSchema.create(before.id() + 1, schema);
    return FileDraft.of(
        folder, States.of(next, folder.location()), Replacement.plan(folder, next)::apply);
  }

  static Draft rollback(TableState state, TableFolder folder, long id) {
    if (!folder.schemas().schemaExists(id)) {
      throw new InvalidArgumentException("Schema " + id + " does not exist.");
    }
    return FileDraft.of(folder, state, () -> folder.table().rollbackSchema(id));
  }

  private static void commit(TableFolder folder, TableSchema next) throws Exception {
    if (!folder.schemas().commit(next)) {
      throw new ConflictException(
          "Another writer changed the table's schema first. Load it, and try again.");
    }
  }

  private static boolean spells(String path, Location location) {
    try {
      return Location.parseLiteral(path).equals(location);
    } catch (InvalidArgumentException e) {
      return false;
    }
  }
}
