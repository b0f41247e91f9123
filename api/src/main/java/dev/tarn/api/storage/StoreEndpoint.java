package dev.tarn.api.storage;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Where a store answers.
 *
 * @param url null for the cloud's own service
 * @param pathStyle whether the bucket goes in a URL's path, not in its host
 */
public record StoreEndpoint(@Nullable String url, String region, boolean pathStyle) {
  /** The cloud's own service, in the region that clients assume. */
  public static final StoreEndpoint DEFAULT = new StoreEndpoint(null, "us-east-1", false);

  public StoreEndpoint {
    requireNonNull(region, "region");
  }
}
