package dev.tarn.formats.paimon;

import dev.tarn.formats.storage.ObjectSystem;
import dev.tarn.formats.storage.Places;
import dev.tarn.storage.Location;
import java.io.IOException;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.SeekableInputStream;

/**
 * The files of one of Paimon's own catalogs, local or in an object store. The way to each is found
 * anew, since a catalog outlives credentials, and its tables may lie under several.
 */
final class CatalogFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  private final transient Places places;
  private final FileIO local;

  CatalogFileIO(Places places) {
    this.places = places;
    this.local = DurableFileIO.anywhere(places);
  }

  /** Paimon asks in order to learn whether it needs a lock, and conditional writes need none. */
  @Override
  public boolean isObjectStore() {
    return false;
  }

  @Override
  public void configure(CatalogContext context) {}

  @Override
  public SeekableInputStream newInputStream(Path path) throws IOException {
    return at(path).newInputStream(path);
  }

  @Override
  public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
    return at(path).newOutputStream(path, overwrite);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return at(path).getFileStatus(path);
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    return at(path).listStatus(path);
  }

  @Override
  public boolean exists(Path path) throws IOException {
    return at(path).exists(path);
  }

  /** A database is only a folder, and must not vanish with its last table. */
  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    boolean deleted = at(path).delete(path, recursive);
    Location parent = locate(path).resolve("..");
    if (deleted && recursive && !parent.isLocal() && places.reaches(parent)) {
      mkdirs(path.getParent());
    }
    return deleted;
  }

  @Override
  public boolean mkdirs(Path path) throws IOException {
    java.nio.file.Path folder = places.path(locate(path));
    if (folder.getFileSystem() instanceof ObjectSystem objects) {
      objects.markFolder(folder);
      return true;
    }
    return local.mkdirs(path);
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    return around(source, target).rename(source, target);
  }

  @Override
  public void copyFile(Path source, Path target, boolean overwrite) throws IOException {
    around(source, target).copyFile(source, target, overwrite);
  }

  @Override
  public boolean tryToWriteAtomic(Path path, String content) throws IOException {
    return at(path).tryToWriteAtomic(path, content);
  }

  @Override
  public void overwriteFileUtf8(Path path, String content) throws IOException {
    at(path).overwriteFileUtf8(path, content);
  }

  @Override
  public void overwriteHintFile(Path path, String content) throws IOException {
    at(path).overwriteHintFile(path, content);
  }

  private FileIO at(Path path) {
    return around(path, path);
  }

  /** The files below the nearest folder that holds both. */
  private FileIO around(Path one, Path other) {
    Location folder = locate(one);
    while (!folder.contains(locate(other)) && !folder.equals(folder.root())) {
      folder = folder.resolve("..");
    }
    return folder.isLocal() ? local : new ObjectFileIO(folder, places);
  }

  private static Location locate(Path path) {
    return Location.parseLiteral(path.toString());
  }
}
