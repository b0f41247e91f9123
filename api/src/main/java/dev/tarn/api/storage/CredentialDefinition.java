package dev.tarn.api.storage;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A storage credential to create.
 *
 * @param keys long-lived ones, which Tarn never shows or hands out
 * @param serverIdentity whether to use {@link Identity#SERVER} in place of keys
 * @param role null for a store that has no token service, whose requests Tarn then signs
 * @param kmsKey the key that new objects are encrypted under, on Amazon by its ARN; null leaves
 *     that to the bucket
 */
public record CredentialDefinition(
    @Nullable String comment,
    StoreEndpoint endpoint,
    @Nullable AccessKeys keys,
    boolean serverIdentity,
    @Nullable AssumedRole role,
    @Nullable String kmsKey) {
  public CredentialDefinition {
    requireNonNull(endpoint, "endpoint");
  }

  /** A credential that names no KMS key. */
  public CredentialDefinition(
      @Nullable String comment,
      StoreEndpoint endpoint,
      @Nullable AccessKeys keys,
      boolean serverIdentity,
      @Nullable AssumedRole role) {
    this(comment, endpoint, keys, serverIdentity, role, null);
  }
}
