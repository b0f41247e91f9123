package dev.tarn.formats.s3;

import dev.tarn.formats.storage.ObjectSystem;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Set;

/** A bucket as one identity sees it. A path carries its file system, and so the right to use it. */
final class S3FileSystem extends FileSystem implements ObjectSystem {
  private final Bucket bucket;
  private final String scheme;

  private S3FileSystem(Bucket bucket, String scheme) {
    this.bucket = bucket;
    this.scheme = scheme;
  }

  /** The path of a location in the bucket, which prints with the scheme that the location has. */
  static Path pathOf(Bucket bucket, Location location) {
    return new S3FileSystem(bucket, location.toString().startsWith("s3a:") ? "s3a" : "s3")
        .getPath("/" + location.objectKey());
  }

  Bucket bucket() {
    return bucket;
  }

  String scheme() {
    return scheme;
  }

  @Override
  public void upload(Path local, Path target, boolean overwrite) throws IOException {
    if (!new Upload(bucket, ((S3Path) target).key(), local, overwrite).send()) {
      throw new FileAlreadyExistsException(target.toString());
    }
  }

  @Override
  public void requireExclusiveWrites(Path file) {
    bucket.probe().require(((S3Path) file).key());
  }

  @Override
  public void markFolder(Path folder) {
    bucket.mark(((S3Path) folder).key());
  }

  @Override
  public void deleteTree(Path folder) {
    bucket.deleteTree(((S3Path) folder).key());
  }

  @Override
  public Path getPath(String first, String... more) {
    return new S3Path(this, more.length == 0 ? first : first + "/" + String.join("/", more));
  }

  @Override
  public FileSystemProvider provider() {
    return S3Provider.INSTANCE;
  }

  @Override
  public void close() {}

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public String getSeparator() {
    return "/";
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    return List.of(getPath("/"));
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    return List.of();
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return Set.of("basic");
  }

  @Override
  public PathMatcher getPathMatcher(String pattern) {
    throw S3Provider.unsupported("match");
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    throw S3Provider.unsupported("find the owners of");
  }

  @Override
  public WatchService newWatchService() {
    throw S3Provider.unsupported("watch");
  }
}
