package dev.tarn.formats.iceberg;

import dev.tarn.storage.FileInput;
import dev.tarn.storage.FileOutput;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Iceberg's access to files, without Hadoop. A file is durable once its stream is closed. */
public final class IcebergFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  private final transient Storage storage;

  /** For local files only. */
  public IcebergFileIO() {
    this(LocalStorage.INSTANCE);
  }

  public IcebergFileIO(Storage storage) {
    this.storage = storage;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new IcebergFile(storage, location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new IcebergFile(storage, location);
  }

  @Override
  public void deleteFile(String location) {
    try {
      storage.delete(Location.parseLiteral(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** Keeps the location as it was spelled, for that is what manifests record and deletes match. */
  private record IcebergFile(Storage storage, String location) implements InputFile, OutputFile {
    @Override
    public long getLength() {
      try {
        return storage.describe(file()).size();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public SeekableInputStream newStream() {
      try {
        return new Input(storage.open(file()));
      } catch (NoSuchFileException e) {
        throw new NotFoundException(e, "Failed to read file: %s", location);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public boolean exists() {
      return storage.exists(file());
    }

    @Override
    public PositionOutputStream create() {
      return open(WriteMode.IF_ABSENT);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return open(WriteMode.REPLACE);
    }

    @Override
    public InputFile toInputFile() {
      return this;
    }

    private PositionOutputStream open(WriteMode mode) {
      try {
        storage.createFolders(file().parent());
        return new Output(storage.create(file(), mode));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private Location file() {
      return Location.parseLiteral(location);
    }
  }

  private static final class Input extends SeekableInputStream {
    private final FileInput in;

    Input(FileInput in) {
      this.in = in;
    }

    @Override
    public long getPos() {
      return in.position();
    }

    @Override
    public void seek(long position) {
      in.seek(position);
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return in.read(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  private static final class Output extends PositionOutputStream {
    private final FileOutput out;

    Output(FileOutput out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return out.position();
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
