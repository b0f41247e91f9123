package dev.tarn.api.storage;

import java.time.Instant;
import java.util.Map;

/**
 * Access to the files below one folder, in any kind of store.
 *
 * @param url the prefix of every location that it covers
 * @param config the store's own settings, and perhaps keys that are good for this folder and mode
 *     only. Where a store has no keys to give, each request has to be {@linkplain Leases#sign
 *     signed}. A local folder needs nothing
 * @param expires when to have asked again
 */
public record Lease(String url, AccessMode mode, Map<String, String> config, Instant expires) {
  public Lease {
    config = Map.copyOf(config);
  }

  @Override
  public String toString() {
    return "Lease[%s %s until %s]".formatted(mode, url, expires);
  }
}
