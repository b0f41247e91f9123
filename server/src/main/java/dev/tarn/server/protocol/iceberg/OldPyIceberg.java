package dev.tarn.server.protocol.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Document;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Allows for two faults of PyIceberg, and so of Polars through it, in the partition values of a
 * mirror or a converted table. Later versions, and other clients, get the metadata as it is.
 *
 * <ul>
 *   <li>Before 0.12, where a file lacks a partition column, it takes zero or false for no value,
 *       and reads the column's default in its place. So it gets that value as the default.
 *   <li>Before 0.13, it may round a DOUBLE in a manifest to a FLOAT: the first candidate for 0.12
 *       still does. So it is not told that the column is a partition, and reads it from the files.
 * </ul>
 */
final class OldPyIceberg {
  private static final String NOTE = "tarn.mirror.partition-values";
  private static final Pattern MISREADS_ZERO = Pattern.compile("PyIceberg/0\\.(\\d|1[01])\\.");
  private static final Pattern ROUNDS_DOUBLES = Pattern.compile("PyIceberg/0\\.(\\d|1[0-2])\\.");

  private OldPyIceberg() {}

  static Document mend(Call call, Name name, Document table) {
    if (!table.text().contains(NOTE)) {
      return table;
    }
    // The header comes second, since an answer that reads it is not cached.
    String agent = requireNonNullElse(call.header("User-Agent"), "");
    if (!ROUNDS_DOUBLES.matcher(agent).lookingAt()) {
      return table;
    }
    ObjectNode metadata =
        (ObjectNode) Json.parse(table.text().getBytes(UTF_8), "The table's metadata");
    if (!metadata.path("properties").has("tarn.mirror.format")) {
      return mendConverted(table, metadata, name, MISREADS_ZERO.matcher(agent).lookingAt());
    }
    ObjectNode facts =
        keepReadableSnapshots(metadata, name, MISREADS_ZERO.matcher(agent).lookingAt());
    giveDefaults(metadata, facts);
    for (JsonNode field : metadata.at("/partition-specs/0/fields")) {
      if (facts.path(field.path("source-id").asText()).has("precise")) {
        ((ObjectNode) field).put("transform", "void");
      }
    }
    return new Document(table.file(), metadata.toString());
  }

  /**
   * It needs a file's partition only for a column that the file lacks, and fails if there is none
   * then. So a partition is left out if it has a null, for which versions before 0.12 refuse the
   * plan, or a binary value, whose hexadecimal digits would be taken for its bytes.
   */
  static String mendPlan(Call call, Name name, String page) {
    String agent = requireNonNullElse(call.header("User-Agent"), "");
    if (!agent.startsWith("PyIceberg/")) {
      return page;
    }
    boolean refusesNull = MISREADS_ZERO.matcher(agent).lookingAt();
    boolean binary =
        hasBinaryPartition(call.tarn().tableDocuments(IcebergProtocol.FORMAT).load(name));
    JsonNode json = Json.parse(page.getBytes(UTF_8), "The plan");
    json.findParents("partition").stream()
        .filter(
            file ->
                binary
                    || (refusesNull
                        && file.get("partition").valueStream().anyMatch(JsonNode::isNull)))
        .forEach(file -> ((ObjectNode) file).remove("partition"));
    return json.toString();
  }

  private static boolean hasBinaryPartition(Document table) {
    JsonNode metadata = Json.parse(table.text().getBytes(UTF_8), "The table's metadata");
    List<JsonNode> sources = metadata.path("partition-specs").findValues("source-id");
    return metadata.path("schemas").findValues("fields").stream()
        .flatMap(JsonNode::valueStream)
        .anyMatch(
            field ->
                field.path("type").asText().equals("binary") && sources.contains(field.get("id")));
  }

  /**
   * A converted table has one note, in its properties. It takes commits, so its partitioning must
   * stay as it is.
   */
  private static Document mendConverted(
      Document table, ObjectNode metadata, Name name, boolean misreadsZero) {
    JsonNode facts =
        Json.parse(metadata.path("properties").path(NOTE).asText("{}").getBytes(UTF_8), NOTE);
    for (Map.Entry<String, JsonNode> column : facts.properties()) {
      if (!misreadsZero && column.getValue() instanceof ObjectNode noted) {
        noted.remove("zero");
      }
      if (fault(column.getValue()).isPresent()) {
        throw refusal(metadata, name, column);
      }
    }
    giveDefaults(metadata, facts);
    return new Document(table.file(), metadata.toString());
  }

  private static void giveDefaults(JsonNode metadata, JsonNode facts) {
    for (JsonNode schema : metadata.path("schemas")) {
      for (JsonNode field : schema.path("fields")) {
        JsonNode zero = facts.path(field.path("id").asText()).get("zero");
        if (zero != null) {
          ((ObjectNode) field).set("initial-default", zero);
        }
      }
    }
  }

  /** Leaves the latest snapshots that one remedy serves, and gives what their notes say. */
  private static ObjectNode keepReadableSnapshots(
      ObjectNode metadata, Name name, boolean misreadsZero) {
    ArrayNode snapshots = metadata.withArrayProperty("snapshots");
    ObjectNode facts = Json.object();
    int first = snapshots.size();
    for (; first > 0; first--) {
      ObjectNode more = withNote(facts, snapshots.get(first - 1));
      if (!misreadsZero) {
        more.forEach(column -> ((ObjectNode) column).remove("zero"));
      }
      Optional<Map.Entry<String, JsonNode>> misread =
          more.propertyStream().filter(column -> fault(column.getValue()).isPresent()).findFirst();
      if (misread.isPresent() && first == snapshots.size()) {
        throw refusal(metadata, name, misread.get());
      }
      if (misread.isPresent()) {
        break;
      }
      facts = more;
    }
    ArrayNode log = metadata.withArrayProperty("snapshot-log");
    for (int i = 0; i < first; i++) {
      JsonNode id = snapshots.remove(0).path("snapshot-id");
      log.removeIf(entry -> entry.path("snapshot-id").equals(id));
    }
    return facts;
  }

  private static ObjectNode withNote(ObjectNode facts, JsonNode snapshot) {
    ObjectNode more = facts.deepCopy();
    Json.parse(snapshot.path("summary").path(NOTE).asText("{}").getBytes(UTF_8), NOTE)
        .forEachEntry((id, noted) -> more.withObjectProperty(id).setAll((ObjectNode) noted));
    return more;
  }

  /** The first version without the fault, and what the earlier ones do. */
  private static Optional<String> fault(JsonNode facts) {
    if (facts.has("zero") && facts.has("null")) {
      return Optional.of("0.12, which cannot tell zero or false from null");
    }
    return facts.has("precise") && facts.has("absent")
        ? Optional.of("0.13, which would lose digits")
        : Optional.empty();
  }

  private static UnsupportedException refusal(
      JsonNode metadata, Name name, Map.Entry<String, JsonNode> column) {
    JsonNode schemas = metadata.path("schemas");
    String label =
        schemas
            .path(schemas.size() - 1)
            .path("fields")
            .valueStream()
            .filter(field -> field.path("id").asText().equals(column.getKey()))
            .map(field -> field.path("name").asText())
            .findFirst()
            .orElse(column.getKey());
    return new UnsupportedException(
        "Cannot show %s to PyIceberg before %s in the partition column '%s'. Upgrade PyIceberg, or write the rows anew with tarn table write --mode overwrite%s."
            .formatted(
                name.display(),
                fault(column.getValue()).orElseThrow(),
                label,
                metadata.path("properties").has(NOTE) ? " and remove the property " + NOTE : ""));
  }
}
