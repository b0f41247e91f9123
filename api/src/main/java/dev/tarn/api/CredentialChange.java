package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.storage.AccessKeys;
import dev.tarn.api.storage.AssumedRole;
import dev.tarn.api.storage.Identity;
import dev.tarn.api.storage.StoreEndpoint;
import org.jspecify.annotations.Nullable;

/** A change to a storage credential. */
public sealed interface CredentialChange
    permits Change,
        CredentialChange.SetEndpoint,
        CredentialChange.SetKeys,
        CredentialChange.UseServerIdentity,
        CredentialChange.SetRole,
        CredentialChange.SetKmsKey {
  /** Points the credential at another store. */
  record SetEndpoint(StoreEndpoint endpoint) implements CredentialChange {
    public SetEndpoint {
      requireNonNull(endpoint, "endpoint");
    }
  }

  /** Replaces the keys, or the server's identity. Null leaves the credential with neither. */
  record SetKeys(@Nullable AccessKeys keys) implements CredentialChange {}

  /** Forgets the keys, and uses {@link Identity#SERVER}. */
  record UseServerIdentity() implements CredentialChange {}

  /** Sets the role, or removes it if null. */
  record SetRole(@Nullable AssumedRole role) implements CredentialChange {}

  /** Sets the KMS key of objects that are written from now on, or removes it if null. */
  record SetKmsKey(@Nullable String key) implements CredentialChange {}
}
