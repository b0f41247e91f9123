package dev.tarn.formats.storage;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Words for I/O failures, many of whose own messages are only a path. */
public final class FileErrors {
  private FileErrors() {}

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
    if (failure instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + " already exists";
    }
    return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }
}
