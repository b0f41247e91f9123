package dev.tarn.formats.delta;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.storage.DurableFiles;
import dev.tarn.formats.storage.FileErrors;
import dev.tarn.formats.storage.Places;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Kernel's access to the file system of one table, in place of Hadoop's, which neither syncs nor
 * keeps two processes from committing one version.
 */
final class PathFileIO implements FileIO {
  private final FileSystem system;

  private final Places places;

  PathFileIO(FileSystem system) {
    this(system, Places.LOCAL);
  }

  PathFileIO(FileSystem system, Places places) {
    this.system = system;
    this.places = places;
  }

  /** A path in Kernel's spelling, which has a scheme but no escapes. */
  static String url(Path path) {
    return Places.isLocal(path) ? "file:" + path : path.toString();
  }

  Path path(String url) {
    URI uri = new io.delta.kernel.internal.fs.Path(url).toUri();
    URI root = system.getPath("/").toUri();
    String scheme = requireNonNullElse(uri.getScheme(), "file");
    boolean ours =
        scheme.equals("file")
            ? root.getScheme().equals("file")
            : scheme.matches("s3a?")
                && root.getAuthority() != null
                && root.getAuthority().equals(uri.getAuthority());
    if (!ours) {
      throw new UnsupportedException(
          "its log refers to " + url + ", which is not on the table's own disk or in its bucket");
    }
    return places.admit(system.getPath(uri.getPath()));
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String url) throws IOException {
    Path first = path(url);
    Path folder = requireNonNull(first.getParent(), "parent");
    List<FileStatus> files = new ArrayList<>();
    for (Path file : filesFrom(folder, first.getFileName().toString()).values()) {
      try {
        files.add(status(file));
      } catch (NoSuchFileException e) {
        // Cleaned up since it was listed.
      }
    }
    return Utils.toCloseableIterator(files.iterator());
  }

  @Override
  public FileStatus getFileStatus(String url) throws IOException {
    try {
      return status(path(url));
    } catch (NoSuchFileException e) {
      throw FileErrors.notFound(e);
    }
  }

  @Override
  public String resolvePath(String url) {
    return url(path(url));
  }

  @Override
  public boolean mkdirs(String url) throws IOException {
    DurableFiles.createFolders(path(url));
    return true;
  }

  @Override
  public InputFile newInputFile(String url, long size) {
    return new PathInput(path(url));
  }

  @Override
  public OutputFile newOutputFile(String url) {
    return new PathOutput(path(url));
  }

  @Override
  public boolean delete(String url) throws IOException {
    return Files.deleteIfExists(path(url));
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public void copyFileAtomically(String source, String target, boolean overwrite)
      throws IOException {
    new PathOutput(path(target)).write(out -> Files.copy(path(source), out), overwrite);
  }

  private static NavigableMap<String, Path> filesFrom(Path folder, String first)
      throws IOException {
    NavigableMap<String, Path> names = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        String name = file.getFileName().toString();
        if (name.compareTo(first) >= 0) {
          names.put(name, file);
        }
      }
    } catch (NoSuchFileException e) {
      throw FileErrors.notFound(e);
    }
    addMissedCommits(folder, first, names);
    return names;
  }

  /**
   * A listing is no snapshot: of two commits made while it runs, it may show only the later. Kernel
   * would take that gap for a damaged log.
   */
  private static void addMissedCommits(
      Path folder, String first, NavigableMap<String, Path> names) {
    long newest =
        names.descendingKeySet().stream()
            .flatMap(name -> LogFolder.commitVersion(name).stream())
            .findFirst()
            .orElse(0L);
    for (long version = newest - 1; version >= 0; version--) {
      String name = LogFolder.commitName(version);
      if (name.compareTo(first) < 0
          || !(names.containsKey(name) || Files.exists(folder.resolve(name)))) {
        return;
      }
      names.putIfAbsent(name, folder.resolve(name));
    }
  }

  private static FileStatus status(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return FileStatus.of(url(file), attributes.size(), attributes.lastModifiedTime().toMillis());
  }
}
