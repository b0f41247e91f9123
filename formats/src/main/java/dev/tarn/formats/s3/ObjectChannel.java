package dev.tarn.formats.s3;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Reads an object by ranges, which grow for as long as the reader goes straight on. */
final class ObjectChannel implements SeekableByteChannel {
  private static final int MIN_BLOCK = 256 << 10;
  private static final int MAX_BLOCK = 8 << 20;

  private final S3Path path;
  private Bucket.Block block;
  private long blockStart;
  private long position;
  private boolean open = true;

  ObjectChannel(S3Path path) throws NoSuchFileException {
    this.path = path;
    this.block = fetch(path, 0, MIN_BLOCK, null);
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    if (!open) {
      throw new ClosedChannelException();
    }
    if (!target.hasRemaining()) {
      return 0;
    }
    if (position >= size()) {
      return -1;
    }
    int held = block.bytes().limit();
    if (position < blockStart || position >= blockStart + held) {
      int wanted = Math.max(target.remaining(), position == blockStart + held ? 2 * held : 0);
      block = fetch(path, position, Math.max(MIN_BLOCK, Math.min(wanted, MAX_BLOCK)), block.tag());
      blockStart = position;
    }
    int offset = (int) (position - blockStart);
    int count = Math.min(target.remaining(), block.bytes().limit() - offset);
    target.put(block.bytes().slice(offset, count));
    position += count;
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long position) {
    this.position = position;
    return this;
  }

  @Override
  public long size() {
    return block.total();
  }

  @Override
  public int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
  }

  private static Bucket.Block fetch(S3Path path, long position, int length, @Nullable String tag)
      throws NoSuchFileException {
    return path.bucket()
        .read(path.key(), position, length, tag)
        .orElseThrow(() -> new NoSuchFileException(path.toString()));
  }
}
