package dev.tarn.formats.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.fileset.FileInfo;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The file system of this machine. */
public final class LocalStorage implements CatalogStorage {
  /** As many links as Linux follows before it takes them for a loop. */
  private static final int MAX_LINKS = 40;

  public LocalStorage() {}

  @Override
  public boolean reaches(Location location) {
    return location.isLocal();
  }

  @Override
  public Location canonical(Location location) {
    if (!reaches(location)) {
      return location;
    }
    try {
      return Location.of(followLinks(location.toPath(), MAX_LINKS));
    } catch (IOException e) {
      String message = "Cannot resolve %s: %s.".formatted(location, FileErrors.describe(e));
      throw FileErrors.blamesPath(e)
          ? new InvalidArgumentException(message, e)
          : new StorageException(message, e);
    }
  }

  @Override
  public Optional<List<FileInfo>> list(Location location) {
    return list(location, location.toPath());
  }

  static Optional<List<FileInfo>> list(Location location, Path path) {
    try {
      if (!Files.isDirectory(path)) {
        return describe(path).map(List::of);
      }
      List<FileInfo> files = new ArrayList<>();
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
        for (Path entry : entries) {
          describe(entry).ifPresent(files::add);
        }
      }
      return Optional.of(files);
    } catch (IOException e) {
      throw FileErrors.refusal("list " + location, e);
    }
  }

  @Override
  public Optional<String> read(Location file) {
    return read(file, file.toPath());
  }

  static Optional<String> read(Location file, Path path) {
    try {
      return Files.isRegularFile(path) ? Optional.of(Files.readString(path)) : Optional.empty();
    } catch (IOException e) {
      throw FileErrors.refusal("read " + file, e);
    }
  }

  @Override
  public void write(Location file, String text) {
    write(file, file.toPath(), text);
  }

  static void write(Location file, Path path, String text) {
    try {
      DurableFiles.replace(path, out -> out.write(text.getBytes(UTF_8)));
    } catch (IOException e) {
      throw FileErrors.refusal("write " + file, e);
    }
  }

  @Override
  public boolean exists(Location location) {
    return Files.exists(location.toPath());
  }

  @Override
  public void createFolder(Location folder) {
    try {
      DurableFiles.createFolders(folder.toPath());
    } catch (NotDirectoryException e) {
      throw new InvalidArgumentException(
          "Cannot create %s: %s.".formatted(folder, FileErrors.describe(e)), e);
    } catch (IOException e) {
      throw FileErrors.refusal("create " + folder, e);
    }
  }

  @Override
  public void deleteTree(Location location) {
    if (!reaches(location)) {
      throw new StorageException("Cannot delete %s: it is not local.".formatted(location));
    }
    Path root = location.toPath();
    Path parent = root.getParent();
    if (parent == null) {
      throw new StorageException("Cannot delete %s: it is the root folder.".formatted(location));
    }
    try {
      if (Files.isDirectory(parent)) {
        Files.walkFileTree(root, new Deleter());
        DurableFiles.sync(parent);
      }
    } catch (NoSuchFileException e) {
      // The parent went too, which is more than was asked for.
    } catch (IOException e) {
      throw new StorageException(
          "Cannot delete %s: %s.".formatted(location, FileErrors.describe(e)), e);
    }
  }

  @Override
  public void delete(Location file) {
    delete(file, file.toPath());
  }

  static void delete(Location file, Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new StorageException(
          "Cannot delete %s: %s.".formatted(file, FileErrors.describe(e)), e);
    }
  }

  /**
   * A link is described as itself, since what it points to may be none of the caller's business.
   */
  private static Optional<FileInfo> describe(Path path) throws IOException {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    try {
      BasicFileAttributes file =
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return Optional.of(
          new FileInfo(
              String.valueOf(path.getFileName()),
              file.isDirectory(),
              file.isDirectory() ? 0 : file.size(),
              Instant.ofEpochMilli(file.lastModifiedTime().toMillis())));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private static Path followLinks(Path path, int linksLeft) throws IOException {
    Path parent = path.getParent();
    if (parent == null || Files.exists(path)) {
      return path.toRealPath();
    }
    Path resolved = followLinks(parent, linksLeft).resolve(path.getFileName());
    // A dangling link still says where a folder made through it would be.
    if (!Files.isSymbolicLink(resolved)) {
      return resolved;
    }
    if (linksLeft == 0) {
      throw new FileSystemLoopException(path.toString());
    }
    return followLinks(resolved.resolveSibling(Files.readSymbolicLink(resolved)), linksLeft - 1);
  }

  /** Deletes what it visits, and does not mind what someone else deleted first. */
  private static final class Deleter extends SimpleFileVisitor<Path> {
    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
      Files.deleteIfExists(file);
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
      if (failure instanceof NoSuchFileException) {
        return FileVisitResult.CONTINUE;
      }
      throw failure;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure)
        throws IOException {
      if (failure != null) {
        throw failure;
      }
      Files.deleteIfExists(folder);
      return FileVisitResult.CONTINUE;
    }
  }
}
