package dev.tarn.json.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * A request of Paimon's protocol for one table, as the text that passes through the core.
 *
 * @param table the table's name, which Paimon's messages give
 * @param branch null for the main one
 * @param body the request's body, or what its address says
 */
public record TableCall(Action action, Name table, @Nullable String branch, Fields body) {
  /** What can be asked of a table, or done to it. */
  public enum Action {
    CREATE,
    ALTER,
    REPLACE,
    GET_TABLE,
    GET_SCHEMA,
    LIST_SCHEMAS,
    ROLLBACK_SCHEMA,
    COMMIT,
    GET_LATEST_SNAPSHOT,
    GET_SNAPSHOT,
    LIST_SNAPSHOTS,
    ROLLBACK,
    LIST_BRANCHES,
    CREATE_BRANCH,
    DROP_BRANCH,
    FORWARD_BRANCH,
    GET_TAG,
    LIST_TAGS,
    CREATE_TAG,
    DROP_TAG,
    LIST_CONSUMERS,
    RESET_CONSUMER,
    LIST_PARTITIONS,
    CREATE_PARTITIONS,
    DROP_PARTITIONS,
    MARK_PARTITIONS
  }

  public static TableCall parse(String text) {
    Fields call = Fields.of(Json.parse(text.getBytes(UTF_8), "The request"), "");
    return new TableCall(
        call.choice("action", Action.class),
        new Name(call.texts("table")),
        call.optionalText("branch"),
        Fields.of(call.value("body"), ""));
  }

  public String text() {
    return Json.object()
        .put("action", action.name())
        .put("branch", branch)
        .<ObjectNode>set("table", Json.strings(table.parts()))
        .set("body", body.node())
        .toString();
  }
}
