package dev.tarn.formats.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tarn.formats.storage.DurableFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Iceberg's access to local files, without Hadoop. A file is on the disk once its stream is closed.
 */
public final class LocalFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  @Override
  public InputFile newInputFile(String location) {
    return new LocalFile(location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new LocalFile(location);
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(MetadataText.pathOf(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** Keeps the location as it was spelled, for that is what manifests record and deletes match. */
  private record LocalFile(String location) implements InputFile, OutputFile {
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
      return org.apache.iceberg.Files.localInput(path().toFile()).newStream();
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
      return MetadataText.pathOf(location);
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
