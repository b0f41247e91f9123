package dev.tarn.formats.s3;

import dev.tarn.formats.storage.StagedFile;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Collects an object in the temporary folder, and uploads it when closed, unless a write has
 * failed.
 */
final class SpooledOutput extends OutputStream {
  private final StagedFile staged;
  private final OutputStream out;
  private final boolean overwrite;
  private boolean broken;
  private boolean closed;

  SpooledOutput(S3Path target, boolean overwrite) throws IOException {
    this.staged = StagedFile.beside(target);
    this.out = staged.open();
    this.overwrite = overwrite;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      broken = true;
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (staged) {
      out.close();
      if (broken) {
        throw new IOException("the temporary folder did not take the whole file");
      }
      if (overwrite) {
        staged.publishReplacing();
      } else {
        staged.publishIfAbsent();
      }
    }
  }
}
