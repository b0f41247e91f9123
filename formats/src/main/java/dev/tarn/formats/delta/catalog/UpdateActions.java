package dev.tarn.formats.delta.catalog;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.json.Fields;
import dev.tarn.json.Ids;
import dev.tarn.json.delta.DeltaColumns;
import dev.tarn.json.delta.RatifiedCommit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an update of {@code /delta/v1}. Its actions apply together, so their order means nothing.
 */
final class UpdateActions {
  /** The actions that stand for a change to a log's metadata or protocol. */
  private static final List<String> DESCRIBING =
      List.of(
          "set-columns",
          "set-partition-columns",
          "set-table-comment",
          "set-protocol",
          "set-properties",
          "remove-properties",
          "remove-domain-metadata");

  private static final List<String> ACTIONS =
      Stream.concat(
              DESCRIBING.stream(),
              Stream.of(
                  "set-domain-metadata",
                  "add-commit",
                  "set-latest-backfilled-version",
                  "update-metadata-snapshot-version"))
          .toList();

  private final Map<String, Fields> actions;
  private final boolean managed;
  private final @Nullable RatifiedCommit commit;

  private UpdateActions(Map<String, Fields> actions, boolean managed) {
    this.actions = actions;
    this.managed = managed;
    this.commit =
        action("add-commit").map(add -> RatifiedCommit.read(add.object("commit"))).orElse(null);
  }

  /**
   * Reads a request's body.
   *
   * @param managed whether the table's commits go through the catalog
   */
  static Update read(Fields body, boolean managed) {
    Map<String, Fields> requirements =
        byKind(body, "requirements", "type", List.of("assert-table-uuid", "assert-etag"));
    Fields id = requirements.get("assert-table-uuid");
    if (id == null) {
      throw body.invalid("requirements", "must include assert-table-uuid");
    }
    UpdateActions read = new UpdateActions(byKind(body, "updates", "action", ACTIONS), managed);
    if (read.actions.isEmpty()) {
      throw body.invalid("updates", "must hold at least one action");
    }
    Fields etag = requirements.get("assert-etag");
    return new Update(
        Ids.parse(id.text("uuid")),
        etag == null ? null : etag.text("etag"),
        read::describe,
        read.commit,
        read.action("add-commit").map(Uniform::in).orElse(null),
        read.action("set-latest-backfilled-version")
            .map(set -> set.longInteger("latest-published-version"))
            .orElse(null));
  }

  private static Map<String, Fields> byKind(
      Fields body, String list, String tag, List<String> kinds) {
    Map<String, Fields> items = new HashMap<>();
    for (Fields item : body.objects(list)) {
      if (items.put(item.choice(tag, kinds), item) != null) {
        throw body.invalid(list, "may hold %s only once".formatted(item.text(tag)));
      }
    }
    return items;
  }

  private TableDefinition describe(TableDefinition table) {
    List<Column> columns =
        action("set-columns").map(UpdateActions::columns).orElse(table.columns());
    Layout layout = table.layout();
    if (actions.containsKey("set-columns") || actions.containsKey("set-partition-columns")) {
      layout =
          DeltaColumns.partitionedBy(
              action("set-partition-columns")
                  .map(set -> required(set, "partition-columns").texts("partition-columns"))
                  .orElse(layout.partitionColumns()),
              columns);
    }
    String comment =
        action("set-table-comment").map(set -> set.text("comment")).orElse(table.comment());
    return new TableDefinition(
        table.format(), table.location(), columns, layout, comment, properties(table.properties()));
  }

  private static List<Column> columns(Fields set) {
    List<Column> columns = DeltaColumns.read(set.object("columns"));
    if (columns.isEmpty()) {
      throw set.invalid("columns", "must hold at least one field");
    }
    return columns;
  }

  private Map<String, String> properties(Map<String, String> before) {
    Map<String, String> properties = new HashMap<>(before);
    Optional<Fields> protocol = action("set-protocol").map(set -> set.object("protocol"));
    protocol.ifPresent(next -> DerivedProperties.setProtocol(properties, next));
    edit(
        properties,
        action("set-properties")
            .map(set -> required(set, "updates").properties("updates"))
            .orElse(Map.of()),
        action("remove-properties")
            .map(remove -> required(remove, "removals").texts("removals"))
            .orElse(List.of()));
    Map<String, String> domains =
        action("set-domain-metadata").map(UpdateActions::domains).orElse(Map.of());
    edit(
        properties,
        domains,
        action("remove-domain-metadata").stream()
            .flatMap(remove -> required(remove, "domains").texts("domains").stream())
            .map(word -> DerivedProperties.Domain.named(word).property)
            .toList());
    if (managed) {
      protocol.ifPresent(next -> ManagedContract.check(next, properties));
      if (!domains.isEmpty()) {
        DerivedProperties.requireFeaturesOfDomains(properties);
      }
    }
    action("update-metadata-snapshot-version")
        .ifPresent(
            snapshot -> {
              if (managed) {
                throw snapshot.invalid(
                    "action", "is only for external tables; a managed one takes add-commit");
              }
              DerivedProperties.setLastChange(
                  properties,
                  snapshot.longInteger("last-commit-version"),
                  snapshot.longInteger("last-commit-timestamp-ms"));
            });
    // Every write to a table with row tracking moves its high-water mark, so that is no such
    // change.
    if (commit != null
        && (DESCRIBING.stream().anyMatch(actions::containsKey)
            || domains.containsKey(DerivedProperties.Domain.CLUSTERING.property))) {
      DerivedProperties.setLastChange(properties, commit.version(), commit.timestamp());
    }
    return properties;
  }

  private static Map<String, String> domains(Fields set) {
    Map<String, String> domains = DerivedProperties.ofDomains(set.object("updates"));
    if (domains.isEmpty()) {
      throw set.invalid("updates", "must hold delta.clustering or delta.rowTracking");
    }
    return domains;
  }

  private static void edit(
      Map<String, String> properties, Map<String, String> set, List<String> removed) {
    for (String key : removed) {
      if (set.containsKey(key)) {
        throw new InvalidArgumentException(
            "One update cannot both set and remove %s.".formatted(key));
      }
      properties.remove(key);
    }
    properties.putAll(set);
  }

  /** An absent list or map would otherwise read as an empty one. */
  private static Fields required(Fields action, String field) {
    action.value(field);
    return action;
  }

  private Optional<Fields> action(String name) {
    return Optional.ofNullable(actions.get(name));
  }
}
