package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.TableSize;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.format.DocumentFormat;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.rows.TableWriter;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Glance;
import dev.tarn.formats.table.Operation;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.ResourceFault;
import dev.tarn.json.paimon.TableCall;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.SchemaManager;
import org.jspecify.annotations.Nullable;

/**
 * Paimon tables. Requests and questions are {@link TableCall}s, and answers are the REST
 * protocol's.
 */
public final class PaimonFormat implements DocumentFormat {
  /** The format's name in a table's definition. */
  public static final String NAME = "paimon";

  private final SnapshotActions snapshots = new SnapshotActions();
  private final Storage storage;

  public PaimonFormat(Storage storage) {
    this.storage = storage;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Draft create(TableDefinition declared, Location location) {
    if (declared.columns().isEmpty() && !declared.properties().containsKey("type")) {
      return Draft.of(register(declared, location));
    }
    return PaimonFailures.explained(
        () -> NewTables.create(storage, PaimonSchemas.of(declared), location));
  }

  @Override
  public TableState register(TableDefinition declared, Location location) {
    return PaimonFailures.explained(
        () -> NewTables.adopt(declared, TableFolder.of(storage, location)));
  }

  @Override
  public Optional<TableState> refresh(TableState known, Location location) {
    return PaimonFailures.explained(
        () ->
            States.hasFiles(known) && storage.reaches(location)
                ? States.refresh(known, States.folder(storage, known))
                : Optional.empty());
  }

  @Override
  public Optional<Runnable> repair(TableState known, Location location) {
    return States.hasFiles(known) && storage.reaches(location)
        ? Optional.of(TableFolder.of(storage, location))
            .filter(Replacement::isPending)
            .map(folder -> () -> Replacement.settle(folder))
        : Optional.empty();
  }

  @Override
  public Optional<BooleanSupplier> watch(TableState current, Location location) {
    if (!States.hasFiles(current)) {
      return Optional.of(() -> true);
    }
    return location.isLocal() ? Optional.of(States.watch(current, location)) : Optional.empty();
  }

  @Override
  public Optional<TableSize> size(TableState state) {
    return States.hasFiles(state)
        ? Totals.size(States.folder(Glance.at(storage, States.location(state)), state))
        : Optional.empty();
  }

  @Override
  public boolean isOwnDataFile(String name) {
    return TableWriter.isOwnName(name)
        || name.matches(
            "(data|changelog|index)-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}-\\d+(\\..+)?");
  }

  @Override
  public Draft alter(TableState current, Alteration alteration, Location location) {
    return PaimonFailures.explained(
        () ->
            SchemaActions.alter(
                storage,
                current,
                null,
                SchemaChanges.of(current.definition(), alteration),
                Identifier.create(NAME, location.lastSegment())));
  }

  @Override
  public boolean wasWritten(TableState planned, Location location) {
    return PaimonFailures.explained(
        () -> {
          SchemaManager schemas = TableFolder.of(storage, location).schemas();
          long id = States.schemaId(planned);
          return schemas.schemaExists(id)
              && States.of(schemas.schema(id), location).definition().equals(planned.definition());
        });
  }

  @Override
  public Document document(TableState state) {
    return PaimonFailures.explained(
        () -> new Document(null, States.schema(storage, state).toString()));
  }

  /** A hint comes before the snapshots, so that it names one that is in the copy. */
  @Override
  public List<String> copiedFirst() {
    return List.of("snapshot/LATEST", "snapshot", "tag", "branch", "changelog");
  }

  @Override
  public Document stage(String request, Placement placement) {
    throw new UnsupportedException("Paimon tables are not staged.");
  }

  @Override
  public Draft create(String request, Placement placement) {
    Schema schema = PaimonJson.schema(TableCall.parse(request).body().object("schema"));
    String path = schema.options().get(CoreOptions.PATH.key());
    return PaimonFailures.explained(
        () ->
            NewTables.create(
                storage, schema, path == null ? placement.folder() : Location.parseLiteral(path)));
  }

  @Override
  public Draft commit(TableState current, String request) {
    TableCall call = TableCall.parse(request);
    Fields body = call.body();
    return PaimonFailures.explained(
        () ->
            switch (call.action()) {
              case ALTER ->
                  SchemaActions.alter(
                      storage, current, branch(current, call), changes(body), identifier(call));
              case REPLACE ->
                  SchemaActions.replace(storage, current, PaimonJson.schema(body.object("schema")));
              case ROLLBACK_SCHEMA ->
                  SchemaActions.rollback(
                      current, data(current, call), body.longInteger("schemaId"));
              case COMMIT -> snapshots.commit(current, data(current, call), body);
              case ROLLBACK -> SnapshotActions.rollback(current, data(current, call), body);
              case CREATE_BRANCH -> RefActions.createBranch(current, data(current, call), body);
              case DROP_BRANCH ->
                  RefActions.dropBranch(current, data(current, call), body.text("name"));
              case FORWARD_BRANCH ->
                  RefActions.fastForward(current, data(current, call), body.text("name"));
              case CREATE_TAG -> RefActions.createTag(current, data(current, call), body);
              case DROP_TAG -> RefActions.dropTag(current, data(current, call), body.text("name"));
              case RESET_CONSUMER -> RefActions.resetConsumer(current, data(current, call), body);
              case CREATE_PARTITIONS -> partitions(current, call).create(body);
              case DROP_PARTITIONS -> partitions(current, call).drop(body);
              case MARK_PARTITIONS -> partitions(current, call).markDone(body);
              default ->
                  throw new InvalidArgumentException(
                      call.action() + " is not a change to a table.");
            });
  }

  @Override
  public boolean watchCovers(String question) {
    TableCall call = TableCall.parse(question);
    return call.action() == TableCall.Action.GET_TABLE && call.branch() == null;
  }

  @Override
  public String answer(TableState state, String question) {
    TableCall call = TableCall.parse(question);
    Fields body = call.body();
    JsonNode answer =
        PaimonFailures.explained(
            () ->
                switch (call.action()) {
                  case GET_TABLE -> SchemaActions.table(storage, state, branch(state, call));
                  case GET_SCHEMA -> SchemaActions.get(data(state, call), body.text("name"));
                  case LIST_SCHEMAS -> SchemaActions.list(data(state, call), body);
                  case GET_LATEST_SNAPSHOT -> {
                    if (!States.hasFiles(state)) {
                      throw ResourceFault.Resource.SNAPSHOT.missing("LATEST");
                    }
                    yield snapshots.latest(data(state, call));
                  }
                  case GET_SNAPSHOT ->
                      Json.object()
                          .set(
                              "snapshot",
                              PaimonJson.write(
                                  SnapshotActions.find(data(state, call), body.text("name"))));
                  case LIST_SNAPSHOTS -> SnapshotActions.list(data(state, call), body);
                  case LIST_BRANCHES -> RefActions.branches(data(state, call));
                  case GET_TAG -> RefActions.tag(data(state, call), body.text("name"));
                  case LIST_TAGS -> RefActions.tags(data(state, call), body);
                  case LIST_CONSUMERS -> RefActions.consumers(data(state, call), body);
                  case LIST_PARTITIONS -> partitions(state, call).list(body);
                  default ->
                      throw new InvalidArgumentException(call.action() + " is not a question.");
                });
    return answer.toString();
  }

  @Override
  public List<String> locationsIn(Map<String, String> properties) {
    return NamedLocations.in(properties);
  }

  @Override
  public List<String> locationsIn(String request) {
    return NamedLocations.in(request);
  }

  /** A write of Tarn's commits the compaction of its files as a second snapshot. */
  @Override
  public boolean isFollowUp(String request) {
    TableCall call = TableCall.parse(request);
    JsonNode snapshot = call.body().node().path("snapshot");
    JsonNode operation = snapshot.path("properties").path(CommitLabel.OPERATION);
    return call.action() == TableCall.Action.COMMIT
        && snapshot.path("commitKind").asText().equals("COMPACT")
        && !operation.isMissingNode()
        && !operation.asText().equals(Operation.OPTIMIZE.name());
  }

  /** The changes in the body of an alter request. */
  public static List<SchemaChange> changes(Fields body) {
    body.value("changes");
    return body.objects("changes").stream()
        .map(change -> PaimonJson.read(change.node(), SchemaChange.class))
        .toList();
  }

  private static Identifier identifier(TableCall call) {
    return Identifier.create(call.table().parent().last(), call.table().last());
  }

  /** The branch that is named, if it exists. To Paimon's clients a branch is a table of its own. */
  private @Nullable String branch(TableState state, TableCall call) {
    if (call.branch() != null
        && !(States.hasFiles(state)
            && RefActions.exists(States.folder(storage, state).on(call.branch())))) {
      throw new NotFoundException(
          ObjectKind.TABLE,
          call.table(),
          "Table %s has no branch '%s'.".formatted(call.table().display(), call.branch()));
    }
    return call.branch();
  }

  private TableFolder data(TableState state, TableCall call) {
    if (!States.hasFiles(state)) {
      throw new InvalidArgumentException(
          "Table %s is a %s, which has no snapshots."
              .formatted(call.table().display(), state.definition().properties().get("type")));
    }
    return States.folder(storage, state).on(branch(state, call));
  }

  private PartitionActions partitions(TableState state, TableCall call) {
    return new PartitionActions(state, States.folder(storage, state).on(branch(state, call)));
  }
}
