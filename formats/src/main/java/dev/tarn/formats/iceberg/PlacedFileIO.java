package dev.tarn.formats.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tarn.formats.storage.DurableFiles;
import dev.tarn.formats.storage.Places;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Iceberg's access to files, without Hadoop. A file is durable once its stream is closed. */
public final class PlacedFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  private final transient Places places;

  /** For local files only. */
  public PlacedFileIO() {
    this(Places.LOCAL);
  }

  public PlacedFileIO(Places places) {
    this.places = places;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new PlacedFile(places, location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new PlacedFile(places, location);
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(MetadataText.pathOf(places, location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** Keeps the location as it was spelled, for that is what manifests record and deletes match. */
  private record PlacedFile(Places places, String location) implements InputFile, OutputFile {
    @Override
    public long getLength() {
      try {
        return Files.size(path());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public SeekableInputStream newStream() {
      try {
        return new ChannelStream(Files.newByteChannel(path()));
      } catch (NoSuchFileException e) {
        throw new org.apache.iceberg.exceptions.NotFoundException(
            e, "Failed to read file: %s", location);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public boolean exists() {
      return Files.exists(path());
    }

    @Override
    public PositionOutputStream create() {
      return open(StandardOpenOption.CREATE_NEW);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return open(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING);
    }

    @Override
    public InputFile toInputFile() {
      return this;
    }

    private PositionOutputStream open(StandardOpenOption... options) {
      Path path = path();
      try {
        DurableFiles.createFolders(requireNonNull(path.getParent()));
        return new SyncedStream(
            path, new BufferedOutputStream(Files.newOutputStream(path, options)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private Path path() {
      return MetadataText.pathOf(places, location);
    }
  }

  private static final class ChannelStream extends SeekableInputStream {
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
    public void close() throws IOException {
      channel.close();
    }
  }

  private static final class SyncedStream extends PositionOutputStream {
    private final Path path;
    private final OutputStream out;
    private long position;
    private boolean closed;

    SyncedStream(Path path, OutputStream out) {
      this.path = path;
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        out.close();
        DurableFiles.sync(path);
        DurableFiles.syncParent(path);
      }
    }
  }
}
