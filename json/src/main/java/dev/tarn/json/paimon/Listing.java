package dev.tarn.json.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.PageRequest;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a list that a Paimon client asks for. Here a token is the bare key of the last item
 * seen, and a full page always has one.
 */
public record Listing(@Nullable String after, int size, NamePattern pattern) {
  /** Reads {@code pageToken}, {@code maxResults}, and a pattern from the given field. */
  public static Listing of(Fields request, String patternField) {
    int size = request.integer("maxResults", 0);
    return new Listing(
        request.optionalText("pageToken"),
        size <= 0 ? PageRequest.MAX_SIZE : Math.min(size, PageRequest.MAX_SIZE),
        NamePattern.parse(request.optionalText(patternField)));
  }

  /** Selects from items that are in no order yet. */
  public <T> ObjectNode select(
      String field,
      Collection<T> all,
      Function<T, String> key,
      Comparator<String> order,
      Function<T, JsonNode> render) {
    return page(
        field,
        all.stream()
            .filter(item -> pattern.matches(key.apply(item)))
            .filter(item -> after == null || order.compare(key.apply(item), after) > 0)
            .sorted(Comparator.comparing(key, order)),
        key,
        render);
  }

  /** Takes a page from items that match, are in order, and start after the token. */
  public <T> ObjectNode page(
      String field, Stream<T> items, Function<T, String> key, Function<T, JsonNode> render) {
    List<T> page = items.limit(size).toList();
    return Json.object()
        .put("nextPageToken", page.size() < size ? null : key.apply(page.get(size - 1)))
        .set(field, Json.array(page, render));
  }
}
