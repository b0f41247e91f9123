package dev.tarn.server.protocol.unity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.PageTokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What Unity's requests have in common: names, pages and updates. */
final class UnityRequests {
  static final JsonNode DELETED = Json.object();

  private static final Pattern NEW_NAME = Pattern.compile("[A-Za-z0-9_@-]{1,255}");
  private static final List<String> LEVELS = List.of("catalog", "schema", "name");

  private UnityRequests() {}

  static Name metalake(Call call) {
    return Name.of(call.hasSegment("metalake") ? call.segment("metalake") : Tarn.DEFAULT_METALAKE);
  }

  /** The dotted name in the path, which must have exactly {@code parts} parts. */
  static Name fullName(Call call, int parts) {
    return fullName(call, call.segment("name"), parts);
  }

  static Name fullName(Call call, String dotted, int parts) {
    List<String> given = new ArrayList<>(Name.parse(dotted).parts());
    if (given.size() != parts) {
      throw new InvalidArgumentException(
          "'%s' is not a full name of the form %s."
              .formatted(dotted, String.join(".", LEVELS.subList(0, parts))));
    }
    given.add(0, metalake(call).last());
    return new Name(given);
  }

  /** A field that names something new. */
  static String newName(Fields body, String field) {
    String name = body.text(field);
    if (!NEW_NAME.matcher(name).matches()) {
      throw body.invalid(
          field, "must be 1 to 255 ASCII letters, digits, underscores, hyphens or @ signs");
    }
    return name;
  }

  /** A PATCH. Generated clients send empty properties when their caller set none. */
  static List<Change> changes(Fields body) {
    List<Change> changes = new ArrayList<>();
    if (body.has("new_name")) {
      changes.add(Change.rename(newName(body, "new_name")));
    }
    if (body.has("comment")) {
      changes.add(Change.updateComment(body.text("comment")));
    }
    Map<String, String> properties = body.properties("properties");
    if (!properties.isEmpty()) {
      changes.add(Change.replaceProperties(properties));
    }
    return changes;
  }

  static PageRequest page(Call call) {
    return PageTokens.request(call, "page_token", "max_results");
  }

  static <T> JsonNode pageJson(String field, Page<T> page, Function<T, JsonNode> render) {
    ObjectNode json = Json.object();
    json.set(field, Json.array(page.items(), render));
    return json.put("next_page_token", PageTokens.next(page));
  }
}
