package dev.tarn.formats.delta.catalog;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.TableState;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.json.delta.DeltaColumns;
import dev.tarn.json.delta.DeltaConflict;
import dev.tarn.json.delta.DeltaRequest;
import dev.tarn.json.delta.RatifiedCommit;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/** Stages, creates, shows and changes Delta tables as their writers ask. */
public final class DeltaDocuments {
  private static final String FORMAT = "delta";

  private DeltaDocuments() {}

  public static Optional<UUID> stagedId(TableState state) {
    return Ledger.of(state).map(Ledger::tableId);
  }

  public static Document stage(Placement placement) {
    return new Document(null, ManagedContract.offer(placement).toString());
  }

  /**
   * What {@code /delta/v1} says of a table, but for the id, type and times, which are the core's.
   */
  public static Document document(TableState state) {
    TableDefinition table = state.definition();
    ObjectNode json = Json.object();
    ObjectNode metadata = described(table, table.properties()).put("etag", etag(table));
    json.set("metadata", metadata);
    number(table, DerivedProperties.LAST_VERSION)
        .ifPresent(version -> metadata.put("last-commit-version", version));
    number(table, DerivedProperties.LAST_TIMESTAMP)
        .ifPresent(time -> metadata.put("last-commit-timestamp-ms", time));
    Ledger.of(state).ifPresent(ledger -> ledger.tail().addTo(json));
    String uniform = state.marks().get(Uniform.MARK);
    if (uniform != null) {
      json.putRawValue("uniform", new RawValue(uniform));
    }
    return new Document(null, json.toString());
  }

  /**
   * Plans a new table, whose client has written its first version.
   *
   * @param register describes an external table
   */
  public static Draft create(String text, Function<TableDefinition, TableState> register) {
    DeltaRequest request = DeltaRequest.parse(text);
    if (request instanceof DeltaRequest.CreateStaged staged) {
      return staged(normalized(staged.table()), new HashMap<>());
    }
    Fields body = bodyOf(request, "create");
    boolean managed = body.choice("table-type", List.of("MANAGED", "EXTERNAL")).equals("MANAGED");
    TableDefinition table = definition(body, managed);

    Map<String, String> marks = new HashMap<>();
    Uniform uniform = Uniform.in(body);
    Uniform.check(uniform, table);
    if (uniform != null) {
      if (uniform.version() < 0 || uniform.version() > 1 || uniform.base() != null) {
        throw body.invalid(
            "uniform", "must be a conversion of version 0 or 1, with no base, as the table is new");
      }
      marks.put(Uniform.MARK, uniform.text());
    }
    if (!managed) {
      TableState registered = register.apply(table);
      marks.putAll(registered.marks());
      return Draft.of(new TableState(registered.definition(), marks));
    }
    return staged(table, marks);
  }

  /** The location that a request gives a new table, unless it says that Tarn chose it. */
  public static Optional<String> externalLocation(String text) {
    return DeltaRequest.parse(text) instanceof DeltaRequest.V1 request
            && !"MANAGED".equalsIgnoreCase(request.body().optionalText("table-type"))
        ? Optional.ofNullable(request.body().optionalText("location"))
        : Optional.empty();
  }

  /**
   * A table after an update. A commit that it already has changes nothing, whatever comes with it.
   */
  public static TableState commit(TableState current, String text) {
    DeltaRequest request = DeltaRequest.parse(text);
    Optional<Ledger> ledger = Ledger.of(current);
    Update update =
        request instanceof DeltaRequest.Ratify ratify
            ? Update.of(ratify)
            : UpdateActions.read(bodyOf(request, "change"), ledger.isPresent());
    if (ledger.isPresent()) {
      return ratify(current, ledger.get(), update);
    }
    if (update.commit() != null || update.published() != null) {
      throw new InvalidArgumentException(
          "The table at %s was not staged, so its commits do not go through the catalog. Write them to its _delta_log."
              .formatted(current.definition().location()));
    }
    requireEtag(current, update);
    return new TableState(update.describe().apply(current.definition()), current.marks());
  }

  /** Whether a request only reports that commits have been copied into the log's folder. */
  public static boolean onlyPublishes(String text) {
    DeltaRequest request = DeltaRequest.parse(text);
    return request instanceof DeltaRequest.Ratify ratify
        ? ratify.commit() == null
        : bodyOf(request, "change").objects("updates").stream()
            .allMatch(update -> update.text("action").equals("set-latest-backfilled-version"));
  }

  private static TableState ratify(TableState current, Ledger before, Update update) {
    if (!update.tableId().equals(before.tableId())) {
      throw DeltaConflict.REQUIREMENT.failure(
          "The table has the id %s, not %s, so it was replaced. Load it again."
              .formatted(before.tableId(), update.tableId()));
    }
    RatifiedCommit commit = update.commit();
    if (commit != null) {
      if (before.holds(commit)) {
        return current;
      }
      before.requireNext(commit);
    }
    requireEtag(current, update);
    TableDefinition table = update.describe().apply(current.definition());
    if (!ManagedContract.tableId(table.properties()).equals(before.tableId())) {
      throw new InvalidArgumentException(
          "The property %s must stay %s, the table's id."
              .formatted(ManagedContract.TABLE_ID, before.tableId()));
    }
    Map<String, String> marks = new HashMap<>(current.marks());
    Ledger ledger = update.published() == null ? before : before.publishedUpTo(update.published());
    if (commit != null) {
      Uniform uniform = update.uniform();
      Uniform.check(uniform, table);
      if (uniform != null && uniform.version() != commit.version()) {
        throw new InvalidArgumentException(
            "'uniform' is a conversion of version %s, but the commit is version %s."
                .formatted(uniform.version(), commit.version()));
      }
      marks.compute(Uniform.MARK, (key, stale) -> uniform == null ? null : uniform.text());
      ledger = ledger.with(commit);
    }
    ledger.storeIn(marks);
    return new TableState(table, marks);
  }

  private static Fields bodyOf(DeltaRequest request, String verb) {
    if (request instanceof DeltaRequest.V1 given) {
      return given.body();
    }
    throw new InvalidArgumentException("This is not a request to %s a table.".formatted(verb));
  }

  private static Draft staged(TableDefinition table, Map<String, String> marks) {
    Ledger.start(ManagedContract.tableId(table.properties())).storeIn(marks);
    return new Staged(new TableState(table, marks));
  }

  private static TableDefinition normalized(TableDefinition table) {
    return new TableDefinition(
        FORMAT,
        Location.parse(requireNonNullElse(table.location(), "")).toString(),
        table.columns(),
        table.layout(),
        table.comment(),
        table.properties());
  }

  private static TableDefinition definition(Fields body, boolean managed) {
    List<Column> columns = DeltaColumns.read(body.object("columns"));
    Map<String, String> properties = new HashMap<>(body.properties("properties"));
    DerivedProperties.setProtocol(properties, body.object("protocol"));
    if (body.has("domain-metadata")) {
      properties.putAll(DerivedProperties.ofDomains(body.object("domain-metadata")));
    }
    DerivedProperties.setLastChange(properties, 0, body.longInteger("last-commit-timestamp-ms"));
    if (managed) {
      ManagedContract.check(body.object("protocol"), properties);
    }
    return new TableDefinition(
        FORMAT,
        Location.parse(body.text("location")).toString(),
        columns,
        DeltaColumns.partitionedBy(body.texts("partition-columns"), columns),
        body.optionalText("comment"),
        properties);
  }

  private static void requireEtag(TableState current, Update update) {
    if (update.etag() != null && !update.etag().equals(etag(current.definition()))) {
      throw DeltaConflict.REQUIREMENT.failure(
          "The table's description has changed since it had the etag %s. Load it, and try again."
              .formatted(update.etag()));
    }
  }

  /** It changes with the table's description, and not with its rows. */
  private static String etag(TableDefinition table) {
    Map<String, String> properties = new TreeMap<>(table.properties());
    properties.remove(DerivedProperties.HIGH_WATER_MARK);
    return UUID.nameUUIDFromBytes(
            Json.bytes(described(table, properties).put("comment", table.comment())))
        .toString();
  }

  private static ObjectNode described(TableDefinition table, Map<String, String> properties) {
    ObjectNode json = Json.object().put("location", table.location());
    json.set("columns", DeltaColumns.write(table.columns()));
    json.set("partition-columns", Json.strings(table.layout().partitionColumns()));
    return json.set("properties", Json.object(properties));
  }

  private static Optional<Long> number(TableDefinition table, String property) {
    return Optional.ofNullable(table.properties().get(property))
        .filter(value -> value.matches("\\d{1,18}"))
        .map(Long::valueOf);
  }

  private record Staged(TableState state) implements Draft {
    @Override
    public TableState write() {
      return state;
    }

    @Override
    public boolean wasStaged() {
      return true;
    }
  }

  /** A table without the Iceberg metadata that its writer last reported. */
  public static TableState withoutConversion(TableState state) {
    return state.withMark(Uniform.MARK, null);
  }

  /** A catalog-managed table whose log ends with a commit that is published. */
  public static TableState endingAt(TableState state, RatifiedCommit published) {
    Map<String, String> marks = new HashMap<>(withoutConversion(state).marks());
    new Ledger(Ledger.of(state).orElseThrow().tableId(), published.version(), List.of(published))
        .storeIn(marks);
    return new TableState(state.definition(), marks);
  }

  /** The state of a table that another catalog manages, as that catalog's document has it. */
  public static TableState following(TableDefinition table, Fields document) {
    CommitTail tail =
        CommitTail.in(document)
            .orElseThrow(() -> document.invalid("latest-table-version", "is required"));
    List<RatifiedCommit> recent = tail.unpublished();
    long published = recent.isEmpty() ? tail.latest() : recent.get(0).version() - 1;
    if (recent.isEmpty() && published > 0) {
      // A ledger ends with its last commit, and of one that is published only the version counts.
      recent = List.of(new RatifiedCommit(published, 1, "%020d.json".formatted(published), 1, 1));
    }
    Map<String, String> marks = new HashMap<>();
    new Ledger(ManagedContract.tableId(table.properties()), published, recent).storeIn(marks);
    return new TableState(normalized(table), marks);
  }
}
