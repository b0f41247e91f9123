package dev.tarn.formats.s3;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * As much of {@link Files} as S3 can honour, so that each format has one code for all its tables. A
 * folder exists while an object lies below it. A file appears when its stream is closed, and only
 * then is {@code CREATE_NEW} checked.
 *
 * <p>It is not installed: no URI leads to a bucket, only a path that someone with credentials made.
 */
final class S3Provider extends FileSystemProvider {
  static final S3Provider INSTANCE = new S3Provider();

  private S3Provider() {}

  static UnsupportedOperationException unsupported(String verb) {
    return new UnsupportedOperationException("Tarn does not " + verb + " objects in S3");
  }

  @Override
  public String getScheme() {
    return "s3";
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
      throw unsupported("change parts of");
    }
    return new ObjectChannel((S3Path) path);
  }

  @Override
  public OutputStream newOutputStream(Path path, OpenOption... options) throws IOException {
    if (List.of(options).contains(StandardOpenOption.APPEND)) {
      throw unsupported("append to");
    }
    return new SpooledOutput(
        (S3Path) path, !List.of(options).contains(StandardOpenOption.CREATE_NEW));
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path path, DirectoryStream.Filter<? super Path> filter) throws IOException {
    S3Path folder = (S3Path) path;
    List<Path> entries = new ArrayList<>();
    for (Map.Entry<String, Attributes> listed :
        folder
            .bucket()
            .list(folder.key())
            .orElseThrow(() -> new NoSuchFileException(path.toString()))
            .entrySet()) {
      Path entry = folder.entry(listed.getKey(), listed.getValue());
      if (filter.accept(entry)) {
        entries.add(entry);
      }
    }
    return new DirectoryStream<>() {
      @Override
      public Iterator<Path> iterator() {
        return entries.iterator();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    return type.cast(
        ((S3Path) path).attributes().orElseThrow(() -> new NoSuchFileException(path.toString())));
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    readAttributes(path, BasicFileAttributes.class);
  }

  @Override
  public void createDirectory(Path folder, FileAttribute<?>... attributes) {}

  /** S3 does not say whether the object was there. */
  @Override
  public void delete(Path path) {
    S3Path object = (S3Path) path;
    object.bucket().delete(object.key());
  }

  @Override
  public boolean isSameFile(Path one, Path other) {
    return one.equals(other);
  }

  @Override
  public boolean isHidden(Path path) {
    return false;
  }

  @Override
  public <V extends FileAttributeView> @Nullable V getFileAttributeView(
      Path path, Class<V> type, LinkOption... options) {
    return null;
  }

  @Override
  public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
    throw unsupported("look up");
  }

  @Override
  public FileSystem getFileSystem(URI uri) {
    throw unsupported("look up");
  }

  @Override
  public Path getPath(URI uri) {
    throw unsupported("look up");
  }

  @Override
  public void copy(Path source, Path target, CopyOption... options) {
    throw unsupported("copy");
  }

  @Override
  public void move(Path source, Path target, CopyOption... options) {
    throw unsupported("move");
  }

  @Override
  public FileStore getFileStore(Path path) {
    throw unsupported("measure the space for");
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) {
    throw unsupported("read named attributes of");
  }

  @Override
  public void setAttribute(Path path, String attribute, Object value, LinkOption... options) {
    throw unsupported("set attributes of");
  }
}
