package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.formats.storage.DurableFiles;
import dev.tarn.formats.storage.StagedFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** A file for Kernel to write. It appears whole and synced, or not at all. */
final class PathOutput implements OutputFile {
  private final Path file;

  PathOutput(Path file) {
    this.file = file;
  }

  @Override
  public String path() {
    return PathFileIO.url(file);
  }

  @Override
  public PositionOutputStream create(boolean onlyIfAbsent) throws IOException {
    return new StagedStream(StagedFile.beside(file), onlyIfAbsent);
  }

  @Override
  public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
      throws IOException {
    try (lines) {
      write(
          out -> {
            while (lines.hasNext()) {
              out.write(lines.next().getBytes(UTF_8));
              out.write('\n');
            }
          },
          overwrite);
    }
  }

  void write(DurableFiles.Content content, boolean overwrite) throws IOException {
    if (overwrite) {
      DurableFiles.replace(file, content);
    } else {
      DurableFiles.createNew(file, content);
    }
  }

  /** Publishes its file when it is closed. */
  private static final class StagedStream extends PositionOutputStream {
    private final StagedFile staged;
    private final OutputStream out;
    private final boolean onlyIfAbsent;
    private long position;
    private boolean closed;

    StagedStream(StagedFile staged, boolean onlyIfAbsent) throws IOException {
      this.staged = staged;
      this.out = staged.open();
      this.onlyIfAbsent = onlyIfAbsent;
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
      if (closed) {
        return;
      }
      closed = true;
      try (staged) {
        out.close();
        if (onlyIfAbsent) {
          staged.publishIfAbsent();
        } else {
          staged.publishReplacing();
        }
      }
    }
  }
}
