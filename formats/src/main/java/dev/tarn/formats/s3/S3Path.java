package dev.tarn.formats.s3;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A key in a bucket, as names between slashes. An absolute one prints as its URL. */
final class S3Path implements Path {
  private final S3FileSystem system;
  private final boolean absolute;
  private final List<String> names;
  private final @Nullable Attributes listed;

  S3Path(S3FileSystem system, String text) {
    this(
        system,
        text.startsWith("/"),
        Stream.of(text.split("/", -1)).filter(name -> !name.isEmpty()).toList(),
        null);
  }

  private S3Path(
      S3FileSystem system, boolean absolute, List<String> names, @Nullable Attributes listed) {
    this.system = system;
    this.absolute = absolute;
    this.names = names;
    this.listed = listed;
  }

  /**
   * An entry of this folder, which keeps what the listing said so that a walk needs no more
   * requests.
   */
  S3Path entry(String name, Attributes attributes) {
    return new S3Path(
        system, absolute, Stream.concat(names.stream(), Stream.of(name)).toList(), attributes);
  }

  Optional<Attributes> attributes() {
    return listed == null ? bucket().stat(key()) : Optional.of(listed);
  }

  Bucket bucket() {
    return system.bucket();
  }

  String key() {
    return String.join("/", normalize().names);
  }

  @Override
  public S3FileSystem getFileSystem() {
    return system;
  }

  @Override
  public boolean isAbsolute() {
    return absolute;
  }

  @Override
  public @Nullable Path getRoot() {
    return absolute ? with(true, List.of()) : null;
  }

  @Override
  public @Nullable Path getFileName() {
    return names.isEmpty() ? null : getName(names.size() - 1);
  }

  @Override
  public @Nullable Path getParent() {
    return names.size() < (absolute ? 1 : 2)
        ? null
        : with(absolute, names.subList(0, names.size() - 1));
  }

  @Override
  public int getNameCount() {
    return names.size();
  }

  @Override
  public Path getName(int index) {
    return subpath(index, index + 1);
  }

  @Override
  public Path subpath(int begin, int end) {
    return with(false, names.subList(begin, end));
  }

  @Override
  public boolean startsWith(Path other) {
    return other instanceof S3Path start
        && start.names.size() <= names.size()
        && with(absolute, names.subList(0, start.names.size())).equals(start);
  }

  @Override
  public boolean endsWith(Path other) {
    return equals(other)
        || (other instanceof S3Path end
            && end.names.size() <= names.size()
            && subpath(names.size() - end.names.size(), names.size()).equals(end));
  }

  @Override
  public S3Path normalize() {
    Deque<String> kept = new ArrayDeque<>();
    for (String name : names) {
      if (name.equals("..")) {
        kept.pollLast();
      } else if (!name.equals(".")) {
        kept.add(name);
      }
    }
    return with(absolute, List.copyOf(kept));
  }

  @Override
  public Path resolve(Path other) {
    S3Path below = (S3Path) other;
    return below.absolute
        ? below
        : with(absolute, Stream.concat(names.stream(), below.names.stream()).toList());
  }

  @Override
  public Path relativize(Path other) {
    if (!other.startsWith(this)) {
      throw new IllegalArgumentException(other + " is not below " + this);
    }
    return other.subpath(names.size(), other.getNameCount());
  }

  @Override
  public URI toUri() {
    try {
      return new URI(system.scheme(), bucket().name(), "/" + key(), null, null);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Path toAbsolutePath() {
    return with(true, names);
  }

  @Override
  public Path toRealPath(LinkOption... options) {
    return toAbsolutePath().normalize();
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw S3Provider.unsupported("watch");
  }

  @Override
  public int compareTo(Path other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof S3Path path && toString().equals(path.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return (absolute ? system.scheme() + "://" + bucket().name() + "/" : "")
        + String.join("/", names);
  }

  private S3Path with(boolean absolute, List<String> names) {
    return new S3Path(system, absolute, names, null);
  }
}
