package dev.tarn.formats.parquet;

import dev.tarn.storage.FileInput;
import dev.tarn.storage.FileOutput;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;

/** A file for Parquet to read, or to write so that it is durable once it is closed. */
public record ParquetFile(Storage storage, Location location) implements InputFile, OutputFile {
  public static ParquetFile local(Path path) {
    return new ParquetFile(LocalStorage.INSTANCE, Location.of(path));
  }

  public boolean isGone() {
    return !storage.exists(location);
  }

  @Override
  public long getLength() throws IOException {
    return storage.describe(location).size();
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    FileInput in = storage.open(location);
    return new DelegatingSeekableInputStream(in) {
      @Override
      public long getPos() {
        return in.position();
      }

      @Override
      public void seek(long position) {
        in.seek(position);
      }
    };
  }

  @Override
  public PositionOutputStream create(long blockSize) throws IOException {
    return open(WriteMode.IF_ABSENT);
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSize) throws IOException {
    return open(WriteMode.REPLACE);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }

  /** Parquet's messages name a file by this. */
  @Override
  public String toString() {
    return "it";
  }

  private PositionOutputStream open(WriteMode mode) throws IOException {
    FileOutput out = storage.create(location, mode);
    return new DelegatingPositionOutputStream(out) {
      @Override
      public long getPos() {
        return out.position();
      }
    };
  }
}
