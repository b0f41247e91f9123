package dev.tarn.formats.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.formats.storage.BoundedPlaces;
import dev.tarn.formats.storage.DurableFiles;
import dev.tarn.formats.storage.Places;
import dev.tarn.storage.Location;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.PositionOutputStreamWrapper;
import org.apache.paimon.fs.local.LocalFileIO;
import org.jspecify.annotations.Nullable;

/**
 * Local files for Paimon, on the disk when they are closed. Paimon's own never syncs, and its
 * rename lets two processes take one name.
 */
final class DurableFileIO extends LocalFileIO {
  private static final long serialVersionUID = 1;

  private final @Nullable String fence;

  private final transient Places places;

  /** Outlasts serialization, so that a copy which has lost its bounds fails rather than read on. */
  private final boolean bounded;

  private DurableFileIO(@Nullable String fence, Places places) {
    this.places = places;
    this.bounded = places instanceof BoundedPlaces;
    this.fence = fence;
  }

  /** For a writer of rows, which may be told to keep data files elsewhere. */
  static FileIO anywhere(Places places) {
    return new DurableFileIO(null, places);
  }

  /**
   * For the catalog, which touches nothing outside a table's folder, whatever a client or a
   * manifest names.
   */
  static FileIO within(Location folder) {
    return new DurableFileIO(folder.toLiteral(), Places.LOCAL);
  }

  @Override
  public File toFile(Path path) {
    File file = super.toFile(path);
    String scheme = path.toUri().getScheme();
    if ((scheme != null && !scheme.equals("file"))
        || (fence != null && !Location.parseLiteral(fence).contains(Location.of(file.toPath())))) {
      throw new InvalidArgumentException(
          "The file %s is outside the table's folder.".formatted(path));
    }
    return bounded ? places.admit(file.toPath()).toFile() : file;
  }

  @Override
  public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
    return new PositionOutputStreamWrapper(super.newOutputStream(path, overwrite)) {
      private boolean closed;

      @Override
      public void close() throws IOException {
        if (!closed) {
          closed = true;
          super.close();
          DurableFiles.sync(toFile(path).toPath());
          DurableFiles.syncParent(toFile(path).toPath());
        }
      }
    };
  }

  @Override
  public boolean mkdirs(Path path) throws IOException {
    DurableFiles.createFolders(toFile(path).toPath());
    return true;
  }

  @Override
  public boolean tryToWriteAtomic(Path path, String content) throws IOException {
    mkdirs(path.getParent());
    try {
      DurableFiles.createNew(toFile(path).toPath(), out -> out.write(content.getBytes(UTF_8)));
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  @Override
  public void overwriteFileUtf8(Path path, String content) throws IOException {
    mkdirs(path.getParent());
    DurableFiles.replace(toFile(path).toPath(), out -> out.write(content.getBytes(UTF_8)));
  }

  @Override
  public void overwriteHintFile(Path path, String content) throws IOException {
    overwriteFileUtf8(path, content);
  }

  @Override
  public void copyFile(Path source, Path target, boolean overwrite) throws IOException {
    if (overwrite || !exists(target)) {
      mkdirs(target.getParent());
      DurableFiles.replace(
          toFile(target).toPath(), out -> Files.copy(toFile(source).toPath(), out));
    }
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    boolean renamed = super.rename(source, target);
    if (renamed) {
      DurableFiles.syncParent(toFile(target).toPath());
    }
    return renamed;
  }

  /** A snapshot that a rollback has removed must not come back. Data files may. */
  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    boolean deleted = super.delete(path, recursive);
    if (deleted && path.getName().matches("(snapshot|schema|tag|branch|consumer)-.*")) {
      DurableFiles.syncParent(toFile(path).toPath());
    }
    return deleted;
  }
}
