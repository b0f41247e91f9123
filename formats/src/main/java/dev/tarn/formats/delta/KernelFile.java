package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.storage.FileErrors;
import dev.tarn.storage.FileInput;
import dev.tarn.storage.FileOutput;
import dev.tarn.storage.Location;
import dev.tarn.storage.StagedFile;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.utils.CloseableIterator;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** A file for Kernel to read, or to write so that it appears whole and synced, or not at all. */
record KernelFile(Storage storage, Location file) implements InputFile, OutputFile {
  @Override
  public String path() {
    return KernelFileIO.url(file);
  }

  @Override
  public long length() throws IOException {
    return storage.describe(file).size();
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    FileInput in;
    try {
      in = storage.open(file);
    } catch (NoSuchFileException e) {
      throw FileErrors.notFound(e);
    }
    return new SeekableInputStream() {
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
      public void readFully(byte[] bytes, int offset, int length) throws IOException {
        if (in.readNBytes(bytes, offset, length) < length) {
          throw new EOFException(file.display() + " ends too soon");
        }
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  @Override
  public PositionOutputStream create(boolean onlyIfAbsent) throws IOException {
    FileOutput out =
        StagedFile.beside(storage, file).publishOnClose(WriteMode.overwriting(!onlyIfAbsent));
    return new PositionOutputStream() {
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
    };
  }

  @Override
  public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
      throws IOException {
    try (lines) {
      storage.write(
          file,
          WriteMode.overwriting(overwrite),
          out -> {
            while (lines.hasNext()) {
              out.write(lines.next().getBytes(UTF_8));
              out.write('\n');
            }
          });
    }
  }
}
