package dev.tarn.formats.storage;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.storage.Lease;
import dev.tarn.formats.s3.LeasedBucket;
import dev.tarn.storage.Location;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The files of one object, as a client reaches them. The catalog is asked when one in S3 is first
 * needed.
 */
public final class LeasedPlaces implements Places {
  private final Tarn tarn;
  private final DataRef data;
  private final Location folder;
  private final AccessMode mode;
  private @Nullable LeasedBucket bucket;

  private LeasedPlaces(Tarn tarn, DataRef data, Location folder, AccessMode mode) {
    this.tarn = tarn;
    this.data = data;
    this.folder = folder;
    this.mode = mode;
  }

  /** For {@code data}, which is at {@code folder}. */
  public static Places of(Tarn tarn, DataRef data, Location folder, AccessMode mode) {
    return folder.isS3() ? new LeasedPlaces(tarn, data, folder, mode) : LOCAL;
  }

  @Override
  public synchronized Optional<Path> find(Location location) {
    if (!folder.contains(location)) {
      throw new UnsupportedException(
          "%s is outside %s, which is as far as Tarn gives access.".formatted(location, folder));
    }
    if (bucket == null) {
      Lease lease = tarn.leases().lease(data, mode);
      if (!Location.parse(lease.url()).equals(folder)) {
        throw new ConflictException(
            "The files have moved from %s to %s. Try again.".formatted(folder, lease.url()));
      }
      bucket = new LeasedBucket(tarn.leases(), data, lease, Clock.systemUTC());
    }
    return Optional.of(bucket.path(location));
  }
}
