package dev.tarn.core.store;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;

/** Takes the files that a backup holds besides the store's rows, one at a time. */
@FunctionalInterface
public interface BackupFiles {
  /** Takes a file, of whose content it reads exactly {@link Header#size} bytes. */
  void add(Header header, InputStream content) throws IOException;

  /**
   * What a backup says of a file. This is part of the backup's format.
   *
   * @param path relative, and with a slash at the end if it is a folder's
   */
  record Header(String path, long size, Instant modified) {}

  /** Copies the content of a file, and no more. */
  static void copy(Header header, InputStream content, OutputStream out) throws IOException {
    byte[] buffer = new byte[64 << 10];
    for (long left = header.size(); left > 0; ) {
      int read = content.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (read < 0) {
        throw new EOFException(header.path() + " ends early");
      }
      out.write(buffer, 0, read);
      left -= read;
    }
  }
}
