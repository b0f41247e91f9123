package dev.tarn.providers.paimon;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.core.source.SourceDocuments;
import dev.tarn.formats.paimon.PaimonFailures;
import dev.tarn.formats.paimon.PaimonFormat;
import dev.tarn.formats.paimon.PaimonMetadata;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.TableCall;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.rest.RESTApi;
import org.apache.paimon.rest.requests.CommitTableRequest;
import org.apache.paimon.schema.Schema;

/**
 * A catalog's tables for Paimon's REST protocol. Schemas change through the backend. Snapshots,
 * tags and branches are only files in the table's folder, and are handled as a native table's are.
 */
record PaimonDocuments(Backend backend, PaimonTables tables) implements SourceDocuments {
  private static final Document DONE = new Document(null, "{}");

  @Override
  public Document load(Name name) {
    return format().document(state(name));
  }

  @Override
  public String answer(Name name, String question) {
    return format().answer(state(name), question);
  }

  @Override
  public Document stage(Name name, String request) {
    throw new UnsupportedException("Paimon tables are not staged.");
  }

  @Override
  public Document register(Name name, String path, boolean overwrite) {
    backend.checkNew(name);
    if (backend.kind() != Backend.Kind.REST) {
      throw new UnsupportedException(
          "The catalog %s cannot take in a table by its location."
              .formatted(name.prefix(2).display()));
    }
    backend.act(
        ObjectKind.TABLE,
        name,
        () -> backend.catalog().registerTable(Backend.identifier(name), path));
    return DONE;
  }

  @Override
  public Document create(Name name, String request) {
    tables.create(name, schema(TableCall.parse(request)));
    return DONE;
  }

  @Override
  public Document commit(Name name, String request) {
    TableCall call = TableCall.parse(request);
    TableState state = state(name);
    if (call.action() == TableCall.Action.ALTER) {
      // This finds the branch missing, if it is, as a client expects to be told.
      format()
          .answer(
              state,
              new TableCall(TableCall.Action.GET_TABLE, name, call.branch(), call.body()).text());
      tables.alter(name, call.branch(), PaimonFormat.changes(call.body()));
      return DONE;
    }
    if (call.action() == TableCall.Action.REPLACE) {
      tables.replace(name, schema(call), () -> format().commit(state, request));
      return DONE;
    }
    if (backend.kind() == Backend.Kind.REST) {
      return forward(name, call);
    }
    Draft draft = format().commit(state, request);
    if (backend.kind() == Backend.Kind.HIVE
        && call.action() == TableCall.Action.COMMIT
        && call.branch() == null) {
      listPartitions(name, state, call);
    }
    backend.locked(ObjectKind.TABLE, name, call.branch(), draft::write);
    return draft.receipt().map(text -> new Document(null, text)).orElse(DONE);
  }

  /**
   * Hive reads only the partitions that its metastore lists, and one that stays empty is harmless.
   */
  private void listPartitions(Name name, TableState state, TableCall commit) {
    TableDefinition table = state.definition();
    if (!CoreOptions.fromMap(table.properties()).partitionedTableInMetastore()) {
      return;
    }
    List<Map<String, String>> partitions = new ArrayList<>();
    for (Fields written : commit.body().objects("statistics")) {
      // The library takes a partition's values in the order of the map.
      Map<String, String> values = new LinkedHashMap<>();
      table
          .layout()
          .partitionColumns()
          .forEach(column -> values.put(column, written.object("spec").text(column)));
      if (!values.isEmpty()) {
        partitions.add(values);
      }
    }
    backend.act(
        ObjectKind.TABLE,
        name,
        () -> backend.catalog().createPartitions(Backend.identifier(name), partitions));
  }

  /** A REST backend may keep snapshots by itself, so nothing is written behind its back. */
  private Document forward(Name name, TableCall call) {
    if (call.action() != TableCall.Action.COMMIT) {
      throw new UnsupportedException(
          "Tarn passes only schemas and snapshots on to the REST backend of %s. Connect to that backend for this."
              .formatted(name.prefix(2).display()));
    }
    CommitTableRequest commit =
        PaimonFailures.explained(
            () -> RESTApi.fromJson(call.body().node().toString(), CommitTableRequest.class));
    Identifier table = Backend.identifier(name, call.branch());
    boolean success =
        backend.ask(
            ObjectKind.TABLE,
            name,
            () ->
                backend
                    .catalog()
                    .commitSnapshot(
                        table,
                        backend.catalog().getTable(table).uuid(),
                        call.body().optionalText("baseSnapshotUuid"),
                        commit.getSnapshot(),
                        commit.getStatistics()));
    return new Document(null, Json.object().put("success", success).toString());
  }

  private PaimonFormat format() {
    return new PaimonFormat(backend.storage());
  }

  private TableState state(Name name) {
    return format()
        .register(
            TableDefinition.of(PaimonFormat.NAME, List.of()),
            Location.parse(requireNonNull(tables.load(name).location())));
  }

  private static Schema schema(TableCall call) {
    return PaimonMetadata.schema(call.body().object("schema"));
  }
}
