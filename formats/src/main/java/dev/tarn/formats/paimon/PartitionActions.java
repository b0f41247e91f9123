package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.Listing;
import dev.tarn.json.paimon.ResourceFault;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.catalog.CatalogUtils;
import org.apache.paimon.catalog.TableQueryAuthResult;
import org.apache.paimon.partition.Partition;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowPartitionComputer;
import org.apache.paimon.utils.JsonSerdeUtil;

/**
 * A table's partitions. A data table's are those that hold data. A format table's are those that
 * were registered.
 */
final class PartitionActions {
  private static final int MAX_SPECS = 1000;
  private static final List<String> COUNTS = List.of("recordCount", "fileSizeInBytes", "fileCount");
  private static final String LAST_FILE = "lastFileCreationTime";

  private final TableState state;
  private final TableFolder folder;
  private final TableSchema schema;
  private final PartitionRegistry registry;

  PartitionActions(TableState state, TableFolder folder) {
    this.state = state;
    this.folder = folder;
    this.schema = States.hasFiles(state) ? folder.schema() : States.schema(folder.storage(), state);
    this.registry = new PartitionRegistry(folder);
    if (!States.hasFiles(state)
        && !CoreOptions.fromMap(schema.options()).partitionedTableInMetastore()) {
      // The client then looks at the folders itself.
      throw new UnsupportedException(
          "The table's partitions are its folders. Set 'metastore.partitioned-table' to register them.");
    }
  }

  /**
   * The partitions that match a name pattern, some specs and a filter, as far as each is given; the
   * last name first.
   */
  JsonNode list(Fields request) throws IOException {
    Map<String, ObjectNode> partitions = current();
    if (request.has("specs")) {
      List<Map<String, String>> specs = request.items("specs", (item, path) -> values(item));
      if (specs.size() > MAX_SPECS) {
        throw request.invalid("specs", "may have at most " + MAX_SPECS + " items");
      }
      partitions.values().removeIf(partition -> !specs.contains(values(partition.path("spec"))));
    }
    if (request.has("filter")) {
      partitions.values().removeIf(filter(request.text("filter")).negate());
    }
    return Listing.of(request, "partitionNamePattern")
        .select(
            "partitions",
            partitions.entrySet(),
            Map.Entry::getKey,
            PageRequest.ORDER.reversed(),
            Map.Entry::getValue);
  }

  /**
   * As in Paimon's own catalog, a data table gets a partition with its first row, and so this
   * changes nothing.
   */
  Draft create(Fields request) throws IOException {
    Map<String, ObjectNode> partitions = current();
    ObjectNode answer = Json.object();
    ArrayNode created = answer.putArray("created");
    ArrayNode existed = answer.putArray("existed");
    Iterator<JsonNode> options = request.node().path("partitionOptions").iterator();
    for (Map<String, String> spec : specs(request, "partitionSpecs")) {
      ObjectNode partition = unknown(spec);
      if (options.hasNext() && options.next() instanceof ObjectNode given && !given.isEmpty()) {
        partition.set("options", Json.object(values(given)));
      }
      boolean fresh = partitions.putIfAbsent(name(spec), partition) == null;
      if (!fresh && !request.flag("ignoreIfExists", true)) {
        throw ResourceFault.Resource.PARTITION.taken(name(spec));
      }
      (fresh ? created : existed).add(Json.object(spec));
    }
    for (Fields reported : request.objects("partitionStatistics")) {
      String name = name(spec(reported.value("spec")));
      ObjectNode partition = partitions.get(name);
      if (partition == null) {
        throw ResourceFault.Resource.PARTITION.missing(name);
      }
      count(partition, reported.node(), request.flag("replaceStatistics", false));
    }
    return FileDraft.answering(
        folder,
        state,
        () -> {
          if (!States.hasFiles(state)) {
            registry.write(partitions);
          }
          return answer;
        });
  }

  Draft drop(Fields request) throws IOException {
    if (States.hasFiles(state)) {
      throw new InvalidArgumentException(
          "A data table's partitions are dropped by a commit that empties them.");
    }
    Map<String, ObjectNode> partitions = current();
    ObjectNode answer = Json.object();
    ArrayNode dropped = answer.putArray("dropped");
    ArrayNode missing = answer.putArray("missing");
    for (Map<String, String> spec : specs(request, "partitionSpecs")) {
      boolean found = partitions.remove(name(spec)) != null;
      if (!found && !request.flag("ignoreIfNotExists", true)) {
        throw ResourceFault.Resource.PARTITION.missing(name(spec));
      }
      (found ? dropped : missing).add(Json.object(spec));
    }
    return FileDraft.answering(
        folder,
        state,
        () -> {
          registry.write(partitions);
          return answer;
        });
  }

  Draft markDone(Fields request) throws IOException {
    Map<String, ObjectNode> partitions = registry.read();
    for (Map<String, String> spec : specs(request, "specs")) {
      partitions.computeIfAbsent(name(spec), name -> unknown(spec)).put("done", true);
    }
    return FileDraft.of(folder, state, () -> registry.write(partitions));
  }

  private Map<String, ObjectNode> current() throws IOException {
    Map<String, ObjectNode> registered = registry.read();
    if (!States.hasFiles(state)) {
      return registered;
    }
    Map<String, ObjectNode> partitions = new HashMap<>();
    for (Partition partition : CatalogUtils.listPartitionsFromFileSystem(folder.table())) {
      String name = name(partition.spec());
      partitions.put(
          name,
          ((ObjectNode) PaimonJson.write(partition)).put("done", registered.containsKey(name)));
    }
    return partitions;
  }

  /**
   * The protocol lets a server return more than a filter selects, so one that it cannot evaluate
   * selects all.
   */
  private java.util.function.Predicate<ObjectNode> filter(String json) {
    RowType type = schema.logicalPartitionType();
    String nullName = CoreOptions.fromMap(schema.options()).partitionDefaultName();
    Predicate predicate;
    try {
      predicate =
          TableQueryAuthResult.remapPredicate(JsonSerdeUtil.fromJson(json, Predicate.class), type);
    } catch (RuntimeException e) {
      return partition -> true;
    }
    return partition ->
        predicate == null
            || predicate.test(
                InternalRowPartitionComputer.convertSpecToInternalRow(
                    spec(partition.path("spec")), type, nullName));
  }

  private static void count(ObjectNode partition, JsonNode reported, boolean replace) {
    for (String field : COUNTS) {
      long value = reported.path(field).asLong(-1);
      if (value >= 0) {
        partition.put(field, replace ? value : value + Math.max(0, partition.path(field).asLong()));
      }
    }
    long at = reported.path(LAST_FILE).asLong(-1);
    if (at >= 0) {
      partition.put(LAST_FILE, replace ? at : Math.max(at, partition.path(LAST_FILE).asLong()));
    }
  }

  private static ObjectNode unknown(Map<String, String> spec) {
    ObjectNode partition =
        Json.object().put(LAST_FILE, -1).put("totalBuckets", -1).put("done", false);
    COUNTS.forEach(field -> partition.put(field, -1));
    return partition.set("spec", Json.object(spec));
  }

  private List<Map<String, String>> specs(Fields request, String field) {
    return request.items(field, (item, path) -> spec(item));
  }

  /** A partition's values in the order of the table's keys. */
  private Map<String, String> spec(JsonNode json) {
    Map<String, String> given = values(json);
    if (!given.keySet().equals(Set.copyOf(schema.partitionKeys()))) {
      throw new InvalidArgumentException(
          "The partition %s must give a value for each of %s, and no more."
              .formatted(given, schema.partitionKeys()));
    }
    Map<String, String> ordered = new LinkedHashMap<>();
    schema.partitionKeys().forEach(key -> ordered.put(key, given.get(key)));
    return ordered;
  }

  private static Map<String, String> values(JsonNode spec) {
    return Fields.of(Json.object().set("spec", spec), "").properties("spec");
  }

  /**
   * The form of Paimon's patterns and tokens, with a slash in a value escaped so that no two
   * partitions share it.
   */
  private String name(Map<String, String> spec) {
    return schema.partitionKeys().stream()
        .map(
            key ->
                key + "=" + String.valueOf(spec.get(key)).replace("%", "%25").replace("/", "%2F"))
        .collect(Collectors.joining("/"));
  }
}
