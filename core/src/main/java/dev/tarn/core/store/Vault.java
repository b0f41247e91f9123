package dev.tarn.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts secrets with AES-256-GCM, each bound to its object and its name, so that none can be
 * moved to where it would be sent elsewhere.
 *
 * <p>A secret that the key does not open stays sealed in memory. So a lost key costs only the
 * secrets, and their objects can still be listed, repaired and dropped.
 */
public final class Vault {
  /** The length of a key. */
  public static final int KEY_BYTES = 32;

  private static final String SEALED = "tarn-sealed:1:";
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private final byte[] key;

  public Vault(byte[] key) {
    if (key.length != KEY_BYTES) {
      throw new IllegalArgumentException("A key has " + KEY_BYTES + " bytes, not " + key.length);
    }
    this.key = key.clone();
  }

  /** Returns secrets that are about to be used, unless one of them could not be opened. */
  public static Map<String, String> requireOpen(Map<String, String> secrets) {
    secrets.forEach(
        (name, value) -> {
          if (value.startsWith(SEALED)) {
            throw new InvalidArgumentException(
                "The secret '%s' was encrypted under another key than the data folder now has. Restore that key, or set the secret again."
                    .formatted(name));
          }
        });
    return secrets;
  }

  Entry seal(Entry entry) {
    return withSecrets(entry, this::seal);
  }

  Entry open(Entry entry) {
    return withSecrets(entry, this::open);
  }

  private static Entry withSecrets(Entry entry, BinaryOperator<String> change) {
    if (entry.body().secrets().isEmpty()) {
      return entry;
    }
    Map<String, String> secrets = new HashMap<>(entry.body().secrets());
    secrets.replaceAll((name, value) -> change.apply(entry.id() + "/" + name, value));
    return entry.withBody(entry.body().withSecrets(PropertyMaps.copyOf(secrets)));
  }

  private String seal(String place, String secret) {
    if (secret.startsWith(SEALED)) {
      return secret;
    }
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    try {
      byte[] text = cipher(Cipher.ENCRYPT_MODE, nonce, place).doFinal(secret.getBytes(UTF_8));
      return SEALED
          + Base64.getEncoder()
              .encodeToString(
                  ByteBuffer.allocate(NONCE_BYTES + text.length).put(nonce).put(text).array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has AES-GCM", e);
    }
  }

  private String open(String place, String stored) {
    if (!stored.startsWith(SEALED)) {
      return stored;
    }
    try {
      byte[] bytes = Base64.getDecoder().decode(stored.substring(SEALED.length()));
      if (bytes.length < NONCE_BYTES + TAG_BITS / Byte.SIZE) {
        return stored;
      }
      return new String(
          cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(bytes, NONCE_BYTES), place)
              .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES),
          UTF_8);
    } catch (AEADBadTagException | IllegalArgumentException e) {
      return stored;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has AES-GCM", e);
    }
  }

  private Cipher cipher(int mode, byte[] nonce, String place) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
    cipher.updateAAD(place.getBytes(UTF_8));
    return cipher;
  }
}
