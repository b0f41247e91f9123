package dev.tarn.storage.s3;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Finds out whether a store honours {@code If-None-Match}, by writing one name twice. A store that
 * ignores the header answers as if it had obeyed, so no single write tells.
 */
final class ConditionProbe {
  private static final Logger LOG = LoggerFactory.getLogger(ConditionProbe.class);

  private final Bucket bucket;

  /** Only a yes is kept, so that a store which has been upgraded is taken at once. */
  private volatile boolean passed;

  ConditionProbe(Bucket bucket) {
    this.bucket = bucket;
  }

  boolean hasPassed() {
    return passed;
  }

  /** Refuses a store that would let a commit overwrite another. The trial is made beside it. */
  void require(String commitKey) {
    if (passed) {
      return;
    }
    String key =
        commitKey.substring(0, commitKey.lastIndexOf('/') + 1) + "." + UUID.randomUUID() + ".tmp";
    try {
      // The first write is refused too if the SDK repeats it after a lost answer.
      if (Stream.of(key, key).noneMatch(this::isRefused)) {
        throw new UnsupportedException(
            "The object store of s3://%s does not honour If-None-Match, so one commit could overwrite another. Upgrade the store, or use an Iceberg table, whose commits Tarn decides."
                .formatted(bucket.name()));
      }
      passed = true;
    } finally {
      discard(key);
    }
  }

  private boolean isRefused(String key) {
    return bucket.call(
        "write",
        key,
        s3 -> {
          try {
            s3.putObject(
                request -> request.bucket(bucket.name()).key(key).ifNoneMatch("*"),
                RequestBody.empty());
            return false;
          } catch (S3Exception e) {
            if (e.statusCode() == 412 || Clients.codeOf(e).equals("ConditionalRequestConflict")) {
              return true;
            }
            if (e.statusCode() == 501) {
              return false;
            }
            throw e;
          }
        });
  }

  private void discard(String key) {
    try {
      bucket.delete(key);
    } catch (TarnException e) {
      LOG.debug("An empty object may stay in the bucket: {}", e.getMessage());
    }
  }
}
