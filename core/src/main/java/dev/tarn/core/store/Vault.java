package dev.tarn.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Encrypts secrets with AES-256-GCM, each bound to its object and its name, so that none can be
 * moved to where it would be sent elsewhere.
 *
 * <p>A secret that no key opens stays sealed in memory. So a lost key costs only the secrets, and
 * their objects can still be listed, repaired and dropped.
 */
public final class Vault {
  private static final Logger LOG = LoggerFactory.getLogger(Vault.class);
  private static final String SEALED = "tarn-sealed:1:";
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private final Keyring keyring;

  /** Newest first. */
  private volatile List<SecretKey> keys;

  /** Where the keys are kept. Failures are {@link StorageException}s. */
  public interface Keyring {
    /** At least one key, newest first. */
    List<SecretKey> read();

    /** Makes a new key, and returns once that is on the disk. */
    void add();
  }

  public Vault(Keyring keyring) {
    this.keyring = keyring;
    this.keys = keyring.read();
  }

  /** Returns secrets that are about to be used, unless one of them could not be opened. */
  public static Map<String, String> requireOpen(Map<String, String> secrets) {
    secrets.forEach(
        (name, value) -> {
          if (value.startsWith(SEALED)) {
            throw new InvalidArgumentException(
                "The secret '%s' was encrypted under another key than the data folder now has. Restore that key and restart, or set the secret again."
                    .formatted(name));
          }
        });
    return secrets;
  }

  static boolean hasClearSecret(Entry entry) {
    return entry.body().secrets().values().stream().anyMatch(value -> !value.startsWith(SEALED));
  }

  static int fingerprint(SecretKey key) {
    return (int) (UUID.nameUUIDFromBytes(key.getEncoded()).getMostSignificantBits() >>> 32);
  }

  synchronized void addKey() {
    keyring.add();
  }

  /**
   * Reads the keys again, and returns the newest. Those that have gone still open what they did.
   */
  synchronized SecretKey reload() {
    keys = Stream.concat(keyring.read().stream(), keys.stream()).distinct().toList();
    return newest();
  }

  SecretKey newest() {
    return keys.get(0);
  }

  /**
   * The newest key that any of some stored objects' secrets is under, or else the newest of all.
   */
  SecretKey inUse(List<Entry> stored) {
    tryReload();
    return keys.stream()
        .filter(key -> stored.stream().anyMatch(entry -> isUnder(key, entry)))
        .findFirst()
        .orElseGet(this::newest);
  }

  boolean isUnderEarlierKey(Entry stored) {
    return keys.stream().skip(1).anyMatch(key -> isUnder(key, stored));
  }

  boolean opens(Entry stored) {
    return open(stored).body().secrets().values().stream()
        .noneMatch(value -> value.startsWith(SEALED));
  }

  Entry seal(Entry entry, SecretKey key) {
    return withSecrets(
        entry, (place, secret) -> secret.startsWith(SEALED) ? secret : encrypt(key, place, secret));
  }

  Entry open(Entry entry) {
    return withSecrets(entry, this::open);
  }

  private String open(String place, String stored) {
    if (!stored.startsWith(SEALED)) {
      return stored;
    }
    return decrypt(place, stored)
        .or(
            () -> {
              // Another node may have changed to a key that this one was given since it started.
              tryReload();
              return decrypt(place, stored);
            })
        .orElse(stored);
  }

  private void tryReload() {
    try {
      reload();
    } catch (StorageException e) {
      LOG.warn("Going on with the keys that were read before: {}", e.getMessage());
    }
  }

  private static boolean isUnder(SecretKey key, Entry stored) {
    return stored.body().secrets().entrySet().stream()
        .filter(secret -> secret.getValue().startsWith(SEALED))
        .anyMatch(
            secret -> decrypt(key, place(stored, secret.getKey()), secret.getValue()).isPresent());
  }

  private static Entry withSecrets(Entry entry, BinaryOperator<String> change) {
    if (entry.body().secrets().isEmpty()) {
      return entry;
    }
    Map<String, String> secrets = new HashMap<>(entry.body().secrets());
    secrets.replaceAll((name, value) -> change.apply(place(entry, name), value));
    return entry.withBody(entry.body().withSecrets(PropertyMaps.copyOf(secrets)));
  }

  private static String place(Entry entry, String name) {
    return entry.id() + "/" + name;
  }

  private static String encrypt(SecretKey key, String place, String secret) {
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    try {
      byte[] text = cipher(Cipher.ENCRYPT_MODE, key, nonce, place).doFinal(secret.getBytes(UTF_8));
      return SEALED
          + Base64.getEncoder()
              .encodeToString(
                  ByteBuffer.allocate(NONCE_BYTES + text.length).put(nonce).put(text).array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has AES-GCM", e);
    }
  }

  private Optional<String> decrypt(String place, String stored) {
    return keys.stream().flatMap(key -> decrypt(key, place, stored).stream()).findFirst();
  }

  private static Optional<String> decrypt(SecretKey key, String place, String stored) {
    try {
      byte[] bytes = Base64.getDecoder().decode(stored.substring(SEALED.length()));
      if (bytes.length < NONCE_BYTES + TAG_BITS / Byte.SIZE) {
        return Optional.empty();
      }
      return Optional.of(
          new String(
              cipher(Cipher.DECRYPT_MODE, key, Arrays.copyOf(bytes, NONCE_BYTES), place)
                  .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES),
              UTF_8));
    } catch (AEADBadTagException | IllegalArgumentException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has AES-GCM", e);
    }
  }

  private static Cipher cipher(int mode, SecretKey key, byte[] nonce, String place)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
    cipher.updateAAD(place.getBytes(UTF_8));
    return cipher;
  }
}
