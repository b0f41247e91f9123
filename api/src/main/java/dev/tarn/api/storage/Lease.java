package dev.tarn.api.storage;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Access to the files below one folder.
 *
 * @param endpoint null for a local folder, which needs nothing
 * @param keys good for this folder and mode only. Null if the store has no token service, so that
 *     each request has to be {@linkplain Leases#sign signed}
 * @param kmsKey the key to name when writing an object, if the credential has one
 * @param expires when to have asked again
 */
public record Lease(
    String url,
    AccessMode mode,
    @Nullable S3Endpoint endpoint,
    @Nullable S3Keys keys,
    @Nullable String kmsKey,
    Instant expires) {}
