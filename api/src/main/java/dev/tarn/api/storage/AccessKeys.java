package dev.tarn.api.storage;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What proves an identity to a store. Only short-lived keys have a session token. */
public record AccessKeys(
    String accessKeyId, String secretAccessKey, @Nullable String sessionToken) {
  public AccessKeys {
    requireNonNull(accessKeyId, "accessKeyId");
    requireNonNull(secretAccessKey, "secretAccessKey");
  }

  public AccessKeys(String accessKeyId, String secretAccessKey) {
    this(accessKeyId, secretAccessKey, null);
  }

  @Override
  public String toString() {
    return "AccessKeys[hidden]";
  }
}
