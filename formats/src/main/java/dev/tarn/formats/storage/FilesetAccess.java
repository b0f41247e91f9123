package dev.tarn.formats.storage;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.fileset.FileContents;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.api.spi.FileAccess;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads and writes the files of filesets. */
public final class FilesetAccess implements FileAccess {
  public FilesetAccess() {}

  @Override
  public FileContents open(Tarn tarn, FilesetInfo fileset, @Nullable String location) {
    Location root = Location.parse(fileset.location(location));
    if (!root.isLocal() && !root.isS3()) {
      throw new UnsupportedException(
          "The files of %s are at %s, which Tarn cannot reach."
              .formatted(fileset.name().display(), root));
    }
    DataRef data = new DataRef.OfFileset(fileset.name(), location);
    return new Contents(
        root,
        LeasedPlaces.of(tarn, data, root, AccessMode.READ),
        root.isLocal()
            ? file -> {
              // Local files need no credentials, but the catalog says whether they may be changed.
              var unused = tarn.leases().lease(data, AccessMode.READ_WRITE);
              return Places.LOCAL.find(file);
            }
            : LeasedPlaces.of(tarn, data, root, AccessMode.READ_WRITE));
  }

  private record Contents(Location root, Places reading, Places writing) implements FileContents {
    @Override
    public InputStream read(String path) {
      Path file = file(reading, path);
      try {
        return Files.newInputStream(file);
      } catch (NoSuchFileException e) {
        throw new InvalidArgumentException("There is no file '%s' in %s.".formatted(path, root), e);
      } catch (IOException e) {
        throw FileErrors.refusal("read " + file, e);
      }
    }

    @Override
    public void write(String path, InputStream content, boolean overwrite) {
      Path file = file(writing, path);
      if (root.isLocal()) {
        new LocalStorage().createFolder(Location.of(requireNonNull(file.getParent())));
      }
      try {
        if (overwrite) {
          DurableFiles.replace(file, content::transferTo);
        } else if (Files.exists(file)) {
          // Not every object store would refuse the write.
          throw new FileAlreadyExistsException(file.toString());
        } else {
          DurableFiles.createNew(file, content::transferTo);
        }
      } catch (FileAlreadyExistsException e) {
        throw new InvalidArgumentException(
            "The file '%s' exists already. Overwrite it, or choose another name.".formatted(path),
            e);
      } catch (UnsettledWriteException e) {
        throw new OutcomeUnknownException(
            "The file '%s' may or may not have been written: %s.".formatted(path, e.getMessage()),
            e);
      } catch (IOException e) {
        throw FileErrors.refusal("write " + file, e);
      }
    }

    private Path file(Places places, String path) {
      Location file = root.inside(path, new LocalStorage()::canonical);
      if (file.equals(root) || Files.isDirectory(places.path(file))) {
        throw new InvalidArgumentException("'%s' is a folder. Name a file in it.".formatted(path));
      }
      return places.path(file);
    }
  }
}
