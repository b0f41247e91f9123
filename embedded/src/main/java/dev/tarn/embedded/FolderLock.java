package dev.tarn.embedded;

import dev.tarn.api.error.FolderInUseException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The sole right to a data folder. It rests on the operating system's file locks, which end with
 * their process however it dies.
 *
 * <p>A server also writes its address to a second file, and locks that. So an address counts only
 * while its server lives, and nobody is ever sent to whatever took its port.
 */
final class FolderLock implements AutoCloseable {
  private static final String LOCK_FILE = "folder.lock";
  private static final String SERVER_FILE = "server.url";

  /**
   * The folders that this process holds. On POSIX, closing any descriptor of a file drops all the
   * process's locks on it, so a file that is locked here must not even be opened again.
   */
  private static final Map<Path, FolderLock> HELD = new HashMap<>();

  private final Path folder;
  private final FileChannel lock;
  private @Nullable FileChannel announcement;
  private @Nullable String serverUrl;

  private FolderLock(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /**
   * Takes an existing folder, given by its real path.
   *
   * @throws FolderInUseException if it is held
   */
  static FolderLock take(Path folder) throws IOException {
    synchronized (HELD) {
      FolderLock holder = HELD.get(folder);
      if (holder != null) {
        throw new FolderInUseException(folder, holder.serverUrl);
      }
      FileChannel channel =
          FileChannel.open(
              folder.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        if (channel.tryLock() == null) {
          throw new FolderInUseException(folder, announcedServer(folder));
        }
      } catch (IOException | RuntimeException e) {
        channel.close();
        throw e;
      }
      FolderLock taken = new FolderLock(folder, channel);
      HELD.put(folder, taken);
      return taken;
    }
  }

  /** Tells those who find the folder in use where its server is. */
  void announce(String url) throws IOException {
    synchronized (HELD) {
      Path file = Files.writeString(folder.resolve(SERVER_FILE), url + "\n");
      announcement = FileChannel.open(file, StandardOpenOption.WRITE);
      announcement.lock();
      serverUrl = url;
    }
  }

  /** Makes others wait for the folder again, instead of turning to its server. */
  void withdraw() throws IOException {
    synchronized (HELD) {
      serverUrl = null;
      if (announcement != null) {
        announcement.close();
        announcement = null;
        Files.deleteIfExists(folder.resolve(SERVER_FILE));
      }
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      try (lock) {
        withdraw();
      } finally {
        HELD.remove(folder, this);
      }
    }
  }

  private static @Nullable String announcedServer(Path folder) throws IOException {
    Path file = folder.resolve(SERVER_FILE);
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
      boolean serving = channel.tryLock(0, Long.MAX_VALUE, true) == null;
      String url = serving ? Files.readString(file).strip() : "";
      return url.isEmpty() ? null : url;
    } catch (NoSuchFileException e) {
      return null;
    }
  }
}
