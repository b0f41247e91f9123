package dev.tarn.server.protocol.unity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Change;
import dev.tarn.api.Members;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.PageTokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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

  /** The schema that a request's query names. */
  static Name schema(Call call) {
    return metalake(call).child(call.query("catalog_name")).child(call.query("schema_name"));
  }

  /** The schema that a request's body names. */
  static Name schema(Call call, Fields body) {
    return metalake(call).child(body.text("catalog_name")).child(body.text("schema_name"));
  }

  /** The name of what a request's body is to create in a schema. */
  static Name newMember(Call call, Fields body) {
    return schema(call, body).child(newName(body, "name"));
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

  /**
   * A page of the members of many schemas, which come in order. A token holds the full name of the
   * last one seen.
   */
  static <I extends ObjectInfo> Page<I> across(
      Call call, Stream<Name> schemas, Members<?, I, ?> members, Predicate<I> wanted) {
    PageRequest asked = page(call);
    Name last = asked.after() == null ? null : fullName(call, asked.after(), 3);
    Comparator<Name> order =
        Comparator.comparing((Name schema) -> schema.parent().last(), PageRequest.ORDER)
            .thenComparing(Name::last, PageRequest.ORDER);
    List<I> found =
        schemas
            .filter(schema -> last == null || order.compare(schema, last.parent()) >= 0)
            .flatMap(
                schema ->
                    Page.<I>stream(
                        page -> members.list(schema, page),
                        new PageRequest(
                            last != null && last.parent().equals(schema) ? last.last() : null,
                            asked.size())))
            .filter(wanted)
            .limit(asked.size())
            .toList();
    return new Page<>(
        found, found.size() < asked.size() ? null : found.get(found.size() - 1).name().display());
  }

  /** An object's JSON with its present owner. Where nobody is asked who they are, nobody owns. */
  static <T extends ObjectInfo> ObjectNode owned(
      Call call, Function<T, ObjectNode> render, T object) {
    ObjectNode json = render.apply(object);
    return call.requiresSignIn() ? json.put("owner", call.tarn().ownerOf(object)) : json;
  }

  static <T> JsonNode pageJson(
      Call call, String field, Page<T> page, Function<T, JsonNode> render) {
    ObjectNode json = Json.object();
    json.set(field, Json.array(page.items(), render));
    return json.put("next_page_token", PageTokens.after(call, page.next()));
  }
}
