package dev.tarn.storage.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Changes to local files that are durable when they return. */
public final class DurableFiles {
  private DurableFiles() {}

  /**
   * Creates a folder and those missing above it. On failure none of them is left.
   *
   * @return the folders that this call made, innermost first
   * @throws NotDirectoryException if a file is in the way
   */
  public static List<Path> createFolders(Path folder) throws IOException {

    Deque<Path> missing = new ArrayDeque<>();
    for (Path next = folder.toAbsolutePath();
        next != null && !Files.isDirectory(next);
        next = next.getParent()) {
      missing.push(next);
    }
    Deque<Path> made = new ArrayDeque<>();
    try {
      for (Path next : missing) {
        if (createFolder(next)) {
          made.push(next);
        }
        // Also when another writer made it, who may not have got this far yet.
        syncParent(next);
      }
    } catch (IOException e) {
      removeIfEmpty(List.copyOf(made));
      throw e;
    }
    return List.copyOf(made);
  }

  private static void removeIfEmpty(List<Path> folders) {
    try {
      for (Path folder : folders) {
        Files.deleteIfExists(folder);
      }
    } catch (IOException e) {
      // A folder that cannot go keeps those above it too.
    }
  }

  /** Forces a file's bytes, or a folder's names, to the disk. */
  public static void sync(Path path) throws IOException {

    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  /** Forces the name of a file or folder to the disk. */
  public static void syncParent(Path path) throws IOException {
    sync(requireNonNull(path.toAbsolutePath().getParent(), "parent"));
  }

  private static boolean createFolder(Path folder) throws IOException {
    try {
      Files.createDirectory(folder);
      return true;
    } catch (FileAlreadyExistsException e) {
      if (Files.isDirectory(folder)) {
        return false;
      }
      IOException inTheWay = new NotDirectoryException(folder.toString());
      inTheWay.addSuppressed(e);
      throw inTheWay;
    } catch (NoSuchFileException e) {
      // This is how a virtual file system refuses a new name.
      if (Files.isDirectory(requireNonNull(folder.getParent(), "parent"))) {
        throw new AccessDeniedException(folder.toString());
      }
      throw e;
    }
  }
}
