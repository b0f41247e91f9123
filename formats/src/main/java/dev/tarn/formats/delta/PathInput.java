package dev.tarn.formats.delta;

import dev.tarn.formats.storage.FileErrors;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file for Kernel to read. */
final class PathInput implements InputFile {
  private final Path file;

  PathInput(Path file) {
    this.file = file;
  }

  @Override
  public long length() throws IOException {
    return Files.size(file);
  }

  @Override
  public String path() {
    return PathFileIO.url(file);
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    try {
      return new ChannelStream(Files.newByteChannel(file));
    } catch (NoSuchFileException e) {
      throw FileErrors.notFound(e);
    }
  }

  private final class ChannelStream extends SeekableInputStream {
    private final SeekableByteChannel channel;

    ChannelStream(SeekableByteChannel channel) {
      this.channel = channel;
    }

    @Override
    public long getPos() throws IOException {
      return channel.position();
    }

    @Override
    public void seek(long position) throws IOException {
      channel.position(position);
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return channel.read(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public void readFully(byte[] bytes, int offset, int length) throws IOException {
      if (readNBytes(bytes, offset, length) < length) {
        throw new EOFException(file + " ends too soon");
      }
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
