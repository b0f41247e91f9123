package dev.tarn.storage.s3;

import dev.tarn.api.storage.DataRef;
import dev.tarn.api.storage.Lease;
import dev.tarn.api.storage.Leases;
import dev.tarn.storage.Location;
import java.time.Clock;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * A client's way into S3: with keys that the catalog leases, or with its signature on each request.
 */
final class LeasedBucket {
  private LeasedBucket() {}

  /** Starts with {@code first}, and asks {@code leases} for each lease after it. */
  static Bucket open(Lease first, Leases leases, DataRef data, Clock clock) {
    LeaseConfig config = LeaseConfig.of(first);
    LeasedKeys keys =
        config.keys() == null
            ? null
            : new LeasedKeys(first, () -> leases.lease(data, first.mode()), clock);
    S3Client client =
        keys == null
            ? Clients.s3(
                config.endpoint(),
                config.kmsKey(),
                AnonymousCredentialsProvider.create(),
                new SigningClient(request -> leases.sign(data, request)))
            : Clients.s3(config.endpoint(), config.kmsKey(), keys, Clients.HTTP);
    return new Bucket(client, Location.parse(first.url()).authority(), keys, null);
  }
}
