package dev.tarn.storage;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.storage.Lease;
import java.util.Map;
import java.util.Optional;

/**
 * A store's leases in the words of each protocol's clients. A store overrides the forms that it
 * has. Each is empty if the lease has nothing for such a client.
 */
public interface LeaseForms {
  /** For files that need no keys. */
  LeaseForms NONE = new LeaseForms() {};

  /** Keys, and the name that a protocol has for their kind. */
  record Keys(String type, Map<String, String> values) {}

  /** The {@code config} of one of Iceberg's storage credentials. */
  default Map<String, String> icebergKeys(Lease lease) {
    return Map.of();
  }

  /** What an Iceberg table's {@code config} needs for a client that takes the keys. */
  default Map<String, String> icebergVending(Lease lease, String refreshPath) {
    return Map.of();
  }

  /** What an Iceberg table's {@code config} needs for a client that has its requests signed. */
  default Map<String, String> icebergSigning(Lease lease, String signPath) {
    return Map.of();
  }

  /** Paimon's token. */
  default Map<String, String> paimon(Lease lease) {
    return Map.of();
  }

  /**
   * A member of Unity Catalog's temporary credentials.
   *
   * @throws UnsupportedException if the client would need keys, and the lease has none
   */
  default Optional<Keys> unity(Lease lease) {
    return Optional.empty();
  }

  /** Like {@link #unity}, as the {@code config} of a credential in Unity's Delta API. */
  default Map<String, String> unityDelta(Lease lease) {
    return Map.of();
  }

  /** One of Gravitino's credentials. */
  default Optional<Keys> gravitino(Lease lease) {
    return Optional.empty();
  }
}
