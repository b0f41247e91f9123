package dev.tarn.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Change;
import dev.tarn.api.SchemaInfo;
import dev.tarn.json.Comments;
import dev.tarn.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The request with which Iceberg's and Paimon's clients alike change a schema's properties, its
 * comment among them.
 */
public final class SchemaProperties {
  private SchemaProperties() {}

  /** Applies a request's {@code removals}, then its {@code updates}, and says which were there. */
  public static JsonNode update(Call call, SchemaInfo schema) {
    Map<String, String> updates = call.body().properties("updates");
    List<String> removals = call.body().texts("removals").stream().distinct().toList();
    List<Change> changes = new ArrayList<>();
    removals.forEach(key -> changes.add(Change.removeProperty(key)));
    Comments.without(updates).forEach((key, value) -> changes.add(Change.setProperty(key, value)));
    if (updates.containsKey(Comments.PROPERTY) || removals.contains(Comments.PROPERTY)) {
      changes.add(Change.removeProperty(Comments.PROPERTY));
      changes.add(Change.updateComment(Comments.in(updates)));
    }
    call.tarn().schemas().alter(schema.name(), changes);

    Set<String> had = Comments.with(schema.comment(), schema.properties()).keySet();
    ObjectNode answer = Json.object();
    answer.set("updated", Json.strings(updates.keySet()));
    answer.set("removed", Json.strings(removals.stream().filter(had::contains).toList()));
    return answer.set(
        "missing", Json.strings(removals.stream().filter(key -> !had.contains(key)).toList()));
  }
}
