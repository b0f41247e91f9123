package dev.tarn.storage;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.List;

/** Words for I/O failures, many of whose own messages are only a path, and whose fault they are. */
public final class FileErrors {
  /** Java has no exception classes for these, only the system's own words. */
  private static final List<String> BAD_PATH_REASONS =
      List.of(
          "Read-only file system",
          "Operation not permitted",
          "File name too long",
          "Too many levels of symbolic links");

  private FileErrors() {}

  /**
   * Whether the path itself is at fault, so that its user has to choose another or change its
   * permissions. A full or failing disk is not.
   */
  public static boolean blamesPath(IOException failure) {
    return failure instanceof AccessDeniedException
        || failure instanceof FileSystemLoopException
        || (failure instanceof FileSystemException refusal
            && refusal.getReason() != null
            && BAD_PATH_REASONS.stream().anyMatch(refusal.getReason()::startsWith));
  }

  /** What went wrong, as a clause to follow a colon. */
  public static String describe(IOException failure) {
    if (failure instanceof AccessDeniedException denied) {
      return "permission to use " + denied.getFile() + " is denied";
    }
    if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist";
    }
    if (failure instanceof NotDirectoryException file) {
      return file.getFile() + " is a file, not a folder";
    }
    if (failure instanceof FileSystemLoopException loop) {
      return "the symbolic links at " + loop.getFile() + " form a loop";
    }
    if (failure instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + " already exists";
    }
    return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }

  /**
   * The error for a write that failed: the caller's mistake if the place cannot take files at all.
   *
   * @param attempt what could not be done, such as "write /data/t"
   */
  public static TarnException refusal(String attempt, IOException failure) {
    String message = "Cannot %s: %s.".formatted(attempt, describe(failure));
    return blamesPath(failure) || failure instanceof NotDirectoryException
        ? new InvalidArgumentException(message, failure)
        : new StorageException(message, failure);
  }

  /** Delta Kernel and Paimon know a missing file only by the older exception. */
  public static FileNotFoundException notFound(NoSuchFileException cause) {
    FileNotFoundException notFound = new FileNotFoundException(describe(cause));
    notFound.initCause(cause);
    return notFound;
  }
}
