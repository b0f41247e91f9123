package dev.tarn.storage;

import dev.tarn.api.storage.S3Endpoint;
import dev.tarn.api.storage.S3Keys;
import dev.tarn.api.storage.S3Role;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An external location on S3, with what its credential says at one moment.
 *
 * @param keys null for the server's own identity, which an administrator has then asked for
 */
public record Account(
    Location root,
    UUID credential,
    S3Endpoint endpoint,
    @Nullable S3Keys keys,
    @Nullable S3Role role,
    @Nullable String kmsKey) {
  /** Whether a KMS key is one of Amazon's, named as a policy has to name it. */
  public static boolean isKeyArn(String kmsKey) {
    return kmsKey.matches("arn:aws[\\w-]*:kms:[\\w-]+:\\d{12}:key/[\\w-]+");
  }
}
