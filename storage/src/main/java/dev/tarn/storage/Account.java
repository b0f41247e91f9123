package dev.tarn.storage;

import dev.tarn.api.storage.AccessKeys;
import dev.tarn.api.storage.AssumedRole;
import dev.tarn.api.storage.StoreEndpoint;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An external location in a store, with what its credential says at one moment.
 *
 * @param keys null for the server's own identity, which an administrator has then asked for
 */
public record Account(
    Location root,
    UUID credential,
    StoreEndpoint endpoint,
    @Nullable AccessKeys keys,
    @Nullable AssumedRole role,
    @Nullable String kmsKey) {
  /** Whether a KMS key is one of Amazon's, named as a policy has to name it. */
  public static boolean isKeyArn(String kmsKey) {
    return kmsKey.matches("arn:aws[\\w-]*:kms:[\\w-]+:\\d{12}:key/[\\w-]+");
  }
}
