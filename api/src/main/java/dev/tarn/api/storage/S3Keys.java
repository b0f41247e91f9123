package dev.tarn.api.storage;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What signs requests to S3. Only short-lived keys have a session token. */
public record S3Keys(String accessKeyId, String secretAccessKey, @Nullable String sessionToken) {
  public S3Keys {
    requireNonNull(accessKeyId, "accessKeyId");
    requireNonNull(secretAccessKey, "secretAccessKey");
  }

  public S3Keys(String accessKeyId, String secretAccessKey) {
    this(accessKeyId, secretAccessKey, null);
  }

  @Override
  public String toString() {
    return "S3Keys[hidden]";
  }
}
