package dev.tarn.formats.table;

import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Deletes many files. An object store takes a round trip for each, so those go side by side. */
public final class Deletions {
  private static final int THREADS = 16;

  private Deletions() {}

  /** Deletes them in no order. After a failure some may be gone. */
  public static void all(Storage storage, List<Location> files) throws IOException {
    if (files.size() < 2 || files.get(0).isLocal()) {
      for (Location file : files) {
        storage.delete(file);
      }
      return;
    }
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(THREADS, files.size()));
    try {
      List<Future<Location>> deletions = new ArrayList<>();
      for (Location file : files) {
        deletions.add(
            threads.submit(
                () -> {
                  storage.delete(file);
                  return file;
                }));
      }
      for (Future<Location> deletion : deletions) {
        deletion.get();
      }
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the deletion was interrupted");
    } finally {
      threads.shutdownNow();
    }
  }

  /**
   * The checksum that Hadoop keeps beside a local file, and holds against any file of that name.
   */
  public static Location checksumOf(Location file) {
    return file.parent().resolve("." + file.lastSegment() + ".crc");
  }
}
