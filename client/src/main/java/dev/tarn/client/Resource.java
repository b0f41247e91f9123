package dev.tarn.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes that every kind of object has, under one collection such as {@code tables}. */
record Resource<T>(Transport transport, String collection, Class<T> type) {
  /** The routes that an object has whatever its kind. */
  static Resource<ObjectRef> of(Transport transport, ObjectRef object) {
    return new Resource<>(
        transport, "objects/" + object.kind().name().toLowerCase(Locale.ROOT), ObjectRef.class);
  }

  T load(Name name) {
    return get(collection + "/" + Transport.encode(name));
  }

  T get(String path) {
    return ModelJson.read(transport.get(path), type);
  }

  Page<T> list(@Nullable Name parent, PageRequest page) {
    return page(parent, page, "", type);
  }

  Page<String> names(Name parent, PageRequest page) {
    return page(parent, page, "names=true&", String.class);
  }

  /** A list that belongs to one object. */
  <I> List<I> items(Name name, String list, Class<I> item) {
    return ModelJson.readList(
        transport.get(collection + "/" + Transport.encode(name) + "/" + list).path("items"), item);
  }

  private <I> Page<I> page(@Nullable Name parent, PageRequest page, String query, Class<I> item) {
    JsonNode json =
        transport.get(
            collection
                + "?"
                + query
                + "size="
                + page.size()
                + (parent == null ? "" : "&parent=" + Transport.encode(parent))
                + (page.after() == null ? "" : "&after=" + Transport.encode(page.after())));
    return new Page<>(ModelJson.readList(json.path("items"), item), json.path("next").textValue());
  }

  /** An action that answers with the object. */
  T change(Name name, String action, Object request) {
    return ModelJson.read(run(name, action, request), type);
  }

  T alter(Name name, List<?> changes) {
    return change(name, "alter", Map.of("changes", changes));
  }

  JsonNode run(Name name, String action, Object request) {
    return transport.post(
        collection + "/" + Transport.encode(name) + "/" + action, ModelJson.write(request));
  }
}
