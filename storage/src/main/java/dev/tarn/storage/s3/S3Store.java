package dev.tarn.storage.s3;

import dev.tarn.api.storage.DataRef;
import dev.tarn.api.storage.Lease;
import dev.tarn.api.storage.Leases;
import dev.tarn.storage.Bulkhead;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import java.time.Clock;

/** S3 and stores like it. This class must not mention the AWS SDK, which loads on first use. */
public final class S3Store implements Store {
  public S3Store() {}

  @Override
  public boolean keeps(Location location) {
    return location.isS3();
  }

  @Override
  public Accounts accounts(Bulkhead.Group bulkheads, Clock clock) {
    return new S3Accounts(clock, bulkheads);
  }

  @Override
  public Storage open(Lease first, Leases leases, DataRef data, Clock clock) {
    return new S3Storage(LeasedBucket.open(first, leases, data, clock));
  }
}
