package dev.tarn.api.storage;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request to an object store.
 *
 * @param body only that of a request to delete many objects, which names them there
 */
public record StoreRequest(
    String method, String uri, Map<String, List<String>> headers, @Nullable String body) {
  public StoreRequest {
    requireNonNull(method, "method");
    requireNonNull(uri, "uri");
    headers = Map.copyOf(headers);
  }

  /** The access that the request takes. */
  public AccessMode mode() {
    return method.equals("GET") || method.equals("HEAD") ? AccessMode.READ : AccessMode.READ_WRITE;
  }
}
