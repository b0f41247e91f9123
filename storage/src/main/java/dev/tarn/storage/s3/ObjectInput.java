package dev.tarn.storage.s3;

import dev.tarn.storage.FileInput;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Reads an object by ranges, which grow for as long as the reader goes straight on. */
final class ObjectInput extends FileInput {
  private static final int MIN_BLOCK = 256 << 10;
  private static final int MAX_BLOCK = 8 << 20;

  private final Bucket bucket;
  private final String key;
  private final Location file;
  private Bucket.Block block;
  private long blockStart;

  ObjectInput(Bucket bucket, String key, Location file) throws NoSuchFileException {
    this.bucket = bucket;
    this.key = key;
    this.file = file;
    this.block = fetch(0, MIN_BLOCK, null);
  }

  @Override
  public long size() {
    return block.total();
  }

  @Override
  public int read(long start, byte[] bytes, int offset, int length) throws IOException {
    if (start >= size()) {
      return -1;
    }
    int held = block.bytes().limit();
    if (start < blockStart || start >= blockStart + held) {
      int wanted = Math.max(length, start == blockStart + held ? 2 * held : 0);
      block = fetch(start, Math.max(MIN_BLOCK, Math.min(wanted, MAX_BLOCK)), block.tag());
      blockStart = start;
    }
    int skipped = (int) (start - blockStart);
    int count = Math.min(length, block.bytes().limit() - skipped);
    block.bytes().get(skipped, bytes, offset, count);
    return count;
  }

  private Bucket.Block fetch(long start, int length, @Nullable String tag)
      throws NoSuchFileException {
    return bucket
        .read(key, start, length, tag)
        .orElseThrow(() -> new NoSuchFileException(file.display()));
  }
}
