package dev.tarn.api.access;

import java.util.List;

/**
 * The keys in {@code secret.key}, which encrypt the store's secrets. Only an administrator may
 * rotate them. Earlier keys stay in the file, so that earlier backups still open.
 */
public interface SecretKeys {
  /**
   * Adds a new key to the file, and encrypts every secret with it. In a cluster it only adds the
   * key: copy the file to every node, and then {@link #finish}.
   */
  Rotation rotate();

  /**
   * Encrypts every secret with the newest key in the file. It is refused while a running node of a
   * cluster has another newest key.
   */
  Rotation finish();

  /**
   * How far a rotation has come.
   *
   * @param key a fingerprint of the newest key, which tells nothing of it
   * @param finished whether the secrets are encrypted with that key
   * @param unreadable the objects with a secret that no key in the file opens, which is left as it
   *     is
   */
  record Rotation(String key, boolean finished, List<String> unreadable) {
    public Rotation {
      unreadable = List.copyOf(unreadable);
    }
  }
}
