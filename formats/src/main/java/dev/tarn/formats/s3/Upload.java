package dev.tarn.formats.s3;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.TarnException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Sends a local file to a bucket, where it appears whole or not at all. */
final class Upload {
  private static final Logger LOG = LoggerFactory.getLogger(Upload.class);
  private static final long PART_BYTES = 64L << 20;
  private static final int MAX_PARTS = 10_000;
  private static final int MAX_COLLISIONS = 8;
  private static final String WRITER = "tarn-write";

  private final Bucket bucket;
  private final String key;
  private final Path file;
  private final @Nullable String ifNoneMatch;
  private final Map<String, String> mark = Map.of(WRITER, UUID.randomUUID().toString());

  Upload(Bucket bucket, String key, Path file, boolean overwrite) {
    this.bucket = bucket;
    this.key = key;
    this.file = file;
    this.ifNoneMatch = overwrite ? null : "*";
  }

  /** Returns false if the name is taken, and may not be overwritten. */
  boolean send() throws IOException {
    long size = Files.size(file);
    for (int attempt = 0; attempt < MAX_COLLISIONS; attempt++) {
      int status =
          size <= PART_BYTES
              ? conditional(
                  s3 ->
                      s3.putObject(
                          request ->
                              request
                                  .bucket(bucket.name())
                                  .key(key)
                                  .metadata(mark)
                                  .ifNoneMatch(ifNoneMatch),
                          content(0, size)))
              : sendParts(size);
      if (status == 200) {
        return true;
      }
      if (status == 412) {
        // The SDK repeats a request whose answer was lost, and then meets its own object. Taking
        // that for a rival's would commit the same rows twice.
        return bucket
            .call(
                "look at",
                key,
                s3 -> s3.headObject(request -> request.bucket(bucket.name()).key(key)))
            .metadata()
            .entrySet()
            .stream()
            .anyMatch(
                entry ->
                    entry.getKey().equalsIgnoreCase(WRITER)
                        && entry.getValue().equals(mark.get(WRITER)));
      }
    }
    throw new ConflictException(
        "Other writers kept writing s3://%s/%s at the same moment. Try again."
            .formatted(bucket.name(), key));
  }

  /** 200 if it was written, 412 if the name is taken, and 409 if a rival's write is under way. */
  private int conditional(Consumer<S3Client> write) {
    return bucket.call(
        "write",
        key,
        s3 -> {
          try {
            write.accept(s3);
            return 200;
          } catch (S3Exception e) {
            if (e.statusCode() != 412 && e.statusCode() != 409) {
              throw e;
            }
            return e.statusCode();
          }
        });
  }

  private int sendParts(long size) {
    String id =
        bucket
            .call(
                "write",
                key,
                s3 ->
                    s3.createMultipartUpload(
                        request -> request.bucket(bucket.name()).key(key).metadata(mark)))
            .uploadId();
    long partBytes = Math.max(PART_BYTES, size / MAX_PARTS + 1);
    int status = 0;
    try {
      List<CompletedPart> parts = new ArrayList<>();
      for (long start = 0; start < size; start += partBytes) {
        int number = parts.size() + 1;
        RequestBody content = content(start, Math.min(partBytes, size - start));
        String tag =
            bucket
                .call(
                    "write",
                    key,
                    s3 ->
                        s3.uploadPart(
                            request ->
                                request
                                    .bucket(bucket.name())
                                    .key(key)
                                    .uploadId(id)
                                    .partNumber(number),
                            content))
                .eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
      }
      status =
          conditional(
              s3 ->
                  s3.completeMultipartUpload(
                      request ->
                          request
                              .bucket(bucket.name())
                              .key(key)
                              .uploadId(id)
                              .ifNoneMatch(ifNoneMatch)
                              .multipartUpload(upload -> upload.parts(parts))));
      return status;
    } finally {
      if (status != 200) {
        abort(id);
      }
    }
  }

  private void abort(String id) {
    try {
      bucket.call(
          "discard the parts of",
          key,
          s3 ->
              s3.abortMultipartUpload(
                  request -> request.bucket(bucket.name()).key(key).uploadId(id)));
    } catch (TarnException e) {
      LOG.warn("An unfinished upload stays in the bucket: {}", e.getMessage());
    }
  }

  /** The SDK reads it anew for each try, and to sign it. */
  private RequestBody content(long start, long length) {
    return RequestBody.fromContentProvider(
        ContentStreamProvider.fromInputStreamSupplier(() -> new Slice(file, start, length)),
        length,
        "application/octet-stream");
  }

  /**
   * Part of a file. It holds no file open between reads, since the SDK does not close all that it
   * asks for.
   */
  private static final class Slice extends InputStream {
    private final Path file;
    private final long end;
    private final ByteBuffer buffer;
    private long position;

    Slice(Path file, long start, long length) {
      this.file = file;
      this.position = start;
      this.end = start + length;
      this.buffer = ByteBuffer.allocate((int) Math.min(length, 1 << 20)).flip();
    }

    @Override
    public int read() throws IOException {
      return fill() ? Byte.toUnsignedInt(buffer.get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (!fill()) {
        return -1;
      }
      int count = Math.min(length, buffer.remaining());
      buffer.get(bytes, offset, count);
      return count;
    }

    private boolean fill() throws IOException {
      if (!buffer.hasRemaining() && position < end) {
        try (FileChannel channel = FileChannel.open(file)) {
          channel.read(
              buffer.clear().limit((int) Math.min(buffer.capacity(), end - position)), position);
        }
        position += buffer.flip().remaining();
      }
      return buffer.hasRemaining();
    }
  }
}
