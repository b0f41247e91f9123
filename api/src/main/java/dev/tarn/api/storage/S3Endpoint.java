package dev.tarn.api.storage;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Where S3, or a store like it, answers.
 *
 * @param url null for Amazon's own
 * @param pathStyle whether the bucket goes in a URL's path, not in its host
 */
public record S3Endpoint(@Nullable String url, String region, boolean pathStyle) {
  /** Amazon's own, in its first region. */
  public static final S3Endpoint AMAZON = new S3Endpoint(null, "us-east-1", false);

  public S3Endpoint {
    requireNonNull(region, "region");
  }
}
