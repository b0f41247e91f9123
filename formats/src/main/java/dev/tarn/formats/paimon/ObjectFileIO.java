package dev.tarn.formats.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.formats.storage.DurableFiles;
import dev.tarn.formats.storage.FileErrors;
import dev.tarn.formats.storage.ObjectSystem;
import dev.tarn.formats.storage.Places;
import dev.tarn.formats.storage.UnsettledWriteException;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.SeekableInputStream;

/** The objects below one table's location, for Paimon. A commit is a conditional write. */
final class ObjectFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  private final transient Location location;
  private final transient java.nio.file.Path folder;

  private final transient Places places;
  private volatile boolean mayHaveCommitted;

  ObjectFileIO(Location location, Places places) {
    this.location = location;
    this.places = places;
    this.folder = places.path(location);
  }

  /** Whether an atomic write was made through this, or failed in a way that leaves that open. */
  boolean mayHaveCommitted() {
    return mayHaveCommitted;
  }

  @Override
  public boolean isObjectStore() {
    return true;
  }

  @Override
  public void configure(CatalogContext context) {}

  @Override
  public SeekableInputStream newInputStream(Path path) throws IOException {
    try {
      return new Input(Files.newByteChannel(places.admit(object(path))));
    } catch (NoSuchFileException e) {
      throw FileErrors.notFound(e);
    }
  }

  @Override
  public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
    return new Output(
        Files.newOutputStream(
            object(path), overwrite ? StandardOpenOption.CREATE : StandardOpenOption.CREATE_NEW));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    try {
      return new Status(path, Files.readAttributes(object(path), BasicFileAttributes.class));
    } catch (NoSuchFileException e) {
      throw FileErrors.notFound(e);
    }
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    List<FileStatus> found = new ArrayList<>();
    try (DirectoryStream<java.nio.file.Path> entries = Files.newDirectoryStream(object(path))) {
      for (java.nio.file.Path entry : entries) {
        found.add(
            new Status(
                new Path(entry.toString()),
                Files.readAttributes(entry, BasicFileAttributes.class)));
      }
    } catch (NoSuchFileException e) {
      return exists(path) ? new FileStatus[] {getFileStatus(path)} : new FileStatus[0];
    }
    return found.toArray(FileStatus[]::new);
  }

  @Override
  public boolean exists(Path path) {
    return Files.exists(object(path));
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    java.nio.file.Path object = object(path);
    if (!Files.isDirectory(object)) {
      return Files.deleteIfExists(object);
    }
    // Paimon tries to delete folders to learn whether they are empty.
    if (!recursive) {
      throw new DirectoryNotEmptyException(object.toString());
    }
    ((ObjectSystem) object.getFileSystem()).deleteTree(object);
    return true;
  }

  @Override
  public boolean mkdirs(Path path) {
    return true;
  }

  /** A copy and a delete, of one object. The copy is refused if the name is taken. */
  @Override
  public boolean rename(Path source, Path target) throws IOException {
    DurableFiles.requireExclusiveWrites(object(target));
    try {
      DurableFiles.createNew(object(target), out -> Files.copy(object(source), out));
    } catch (FileAlreadyExistsException | NoSuchFileException e) {
      return false;
    }
    Files.deleteIfExists(object(source));
    return true;
  }

  @Override
  public boolean tryToWriteAtomic(Path path, String content) throws IOException {
    DurableFiles.requireExclusiveWrites(object(path));
    try {
      DurableFiles.createNew(object(path), out -> out.write(content.getBytes(UTF_8)));
      mayHaveCommitted = true;
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (UnsettledWriteException e) {
      mayHaveCommitted = true;
      throw e;
    }
  }

  /** Paimon's own would publish what it had copied when the source failed. */
  @Override
  public void copyFile(Path source, Path target, boolean overwrite) throws IOException {
    if (overwrite || !exists(target)) {
      DurableFiles.replace(object(target), out -> Files.copy(object(source), out));
    }
  }

  private java.nio.file.Path object(Path path) {
    Location asked = Location.parseLiteral(path.toString());
    if (!location.contains(asked)) {
      throw new InvalidArgumentException(
          "The file %s is outside the table's folder.".formatted(path));
    }
    return folder.resolve(asked.key().substring(location.key().length()));
  }

  private record Status(Path path, BasicFileAttributes attributes) implements FileStatus {
    @Override
    public long getLen() {
      return attributes.size();
    }

    @Override
    public boolean isDir() {
      return attributes.isDirectory();
    }

    @Override
    public Path getPath() {
      return path;
    }

    @Override
    public long getModificationTime() {
      return attributes.lastModifiedTime().toMillis();
    }
  }

  private static final class Input extends SeekableInputStream {
    private final SeekableByteChannel channel;

    Input(SeekableByteChannel channel) {
      this.channel = channel;
    }

    @Override
    public void seek(long position) throws IOException {
      channel.position(position);
    }

    @Override
    public long getPos() throws IOException {
      return channel.position();
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return channel.read(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  private static final class Output extends PositionOutputStream {
    private final OutputStream out;
    private long position;

    Output(OutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
      write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void flush() throws IOException {
      out.flush();
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
