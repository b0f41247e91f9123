package dev.tarn.server.protocol.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.PageTokens;
import dev.tarn.server.http.Warehouses;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Namespaces and identifiers as Tarn's names, and lists of them. */
final class IcebergNames {
  private static final String SEPARATOR = "\u001f";

  /** Some clients encode the separator twice in a query. */
  private static final Pattern QUERY_SEPARATOR = Pattern.compile(SEPARATOR + "|%1[Ff]");

  private IcebergNames() {}

  static Name namespace(Call call) {
    return namespace(call, List.of(call.segment("namespace").split(SEPARATOR, -1)));
  }

  static Name namespace(Call call, List<String> levels) {
    if (levels.isEmpty()) {
      throw new InvalidArgumentException("A namespace must have at least one level.");
    }
    return new Name(
        Stream.concat(Warehouses.catalog(call).parts().stream(), levels.stream()).toList());
  }

  /** The catalog or the namespace whose namespaces are asked for. */
  static Name parent(Call call) {
    String parent = call.optionalQuery("parent");
    return parent == null
        ? Warehouses.catalog(call)
        : namespace(call, List.of(QUERY_SEPARATOR.split(parent, -1)));
  }

  /** The table or view in the path. */
  static Name member(Call call, String parameter) {
    return namespace(call).child(call.segment(parameter));
  }

  static Name identifier(Call call, Fields identifier) {
    return namespace(call, identifier.texts("namespace")).child(identifier.text("name"));
  }

  /** A name's parts below its catalog. */
  static List<String> levels(Name name) {
    return name.parts().subList(2, name.size());
  }

  static JsonNode identifiers(Call call, BiFunction<Name, PageRequest, Page<String>> list) {
    Name namespace = namespace(call);
    JsonNode levels = Json.strings(levels(namespace));
    return page(
        call,
        "identifiers",
        page -> list.apply(namespace, page),
        name -> Json.object().<ObjectNode>set("namespace", levels).put("name", name));
  }

  /** A client that sends neither a token nor a size does not page, and must get all. */
  static <T> JsonNode page(
      Call call, String field, Function<PageRequest, Page<T>> list, Function<T, JsonNode> render) {
    Page<T> page =
        call.hasQuery("pageToken") || call.hasQuery("pageSize")
            ? list.apply(PageTokens.request(call, "pageToken", "pageSize"))
            : new Page<>(Page.all(list), null);
    return Json.object()
        .put("next-page-token", PageTokens.after(call, page.next()))
        .set(field, Json.array(page.items(), render));
  }
}
