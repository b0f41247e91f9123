package dev.tarn.formats.storage;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.fileset.FileContents;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.api.spi.FileAccess;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.UnsettledWriteException;
import dev.tarn.storage.WriteMode;
import dev.tarn.storage.routing.LeasedStorage;
import dev.tarn.storage.routing.StorageServices;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads and writes the files of filesets. */
public final class FilesetAccess implements FileAccess {
  public FilesetAccess() {}

  @Override
  public FileContents open(Tarn tarn, FilesetInfo fileset, @Nullable String location) {
    Location root = Location.parse(fileset.location(location));
    if (!StorageServices.supports(root)) {
      throw new UnsupportedException(
          "The files of %s are at %s, which Tarn cannot reach."
              .formatted(fileset.name().display(), root));
    }
    DataRef data = new DataRef.OfFileset(fileset.name(), location);
    Storage reading = LeasedStorage.of(tarn.leases(), data, root, AccessMode.READ);
    return new Contents(
        root, reading, () -> LeasedStorage.of(tarn.leases(), data, root, AccessMode.READ_WRITE));
  }

  private record Contents(Location root, Storage reading, Supplier<Storage> writing)
      implements FileContents {
    @Override
    public InputStream read(String path) {
      try {
        return reading.open(file(reading, path));
      } catch (NoSuchFileException e) {
        throw new InvalidArgumentException("There is no file '%s' in %s.".formatted(path, root), e);
      } catch (IOException e) {
        throw FileErrors.refusal("read " + root.resolve(path).display(), e);
      }
    }

    @Override
    public void write(String path, InputStream content, boolean overwrite) {
      Storage storage = writing.get();
      try {
        Location file = file(storage, path);
        storage.createFolders(file.parent());
        if (!overwrite && storage.exists(file)) {
          // Not every object store would refuse the write.
          throw new FileAlreadyExistsException(file.display());
        }
        storage.write(file, WriteMode.overwriting(overwrite), content::transferTo);
      } catch (FileAlreadyExistsException e) {
        throw new InvalidArgumentException(
            "The file '%s' exists already. Overwrite it, or choose another name.".formatted(path),
            e);
      } catch (UnsettledWriteException e) {
        throw new OutcomeUnknownException(
            "The file '%s' may or may not have been written: %s.".formatted(path, e.getMessage()),
            e);
      } catch (IOException e) {
        throw FileErrors.refusal("write " + root.resolve(path).display(), e);
      }
    }

    private Location file(Storage storage, String path) throws IOException {
      Location file = root.inside(path, storage::canonical);
      if (file.equals(root) || storage.isFolder(file)) {
        throw new InvalidArgumentException("'%s' is a folder. Name a file in it.".formatted(path));
      }
      return file;
    }
  }
}
