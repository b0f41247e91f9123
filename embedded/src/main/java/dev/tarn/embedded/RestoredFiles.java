package dev.tarn.embedded;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.storage.Home;
import dev.tarn.core.store.BackupFiles;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import dev.tarn.storage.local.DurableFiles;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/**
 * Unpacks a backup's files into a data folder's warehouse. They wait in a folder of their own until
 * the backup has proved whole.
 */
final class RestoredFiles implements BackupFiles, AutoCloseable {
  private final Path waiting;
  private final Path warehouse;

  RestoredFiles(Home home) {
    this.waiting = home.folder().resolve("restoring").toPath();
    this.warehouse = home.warehouse().toPath();
    // A restore that was killed may have left some.
    close();
  }

  @Override
  public void add(Header header, InputStream content) throws IOException {
    Path path = waiting.resolve(header.path()).normalize();
    if (!path.startsWith(waiting) || path.equals(waiting)) {
      throw new IOException("it names the file " + header.path());
    }
    try {
      if (header.path().endsWith("/")) {
        DurableFiles.createFolders(path);
        return;
      }
      DurableFiles.createFolders(requireNonNull(path.getParent()));
      try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW)) {
        BackupFiles.copy(header, content, out);
      }
      // Delta's time travel goes by when a commit's file was written.
      Files.setLastModifiedTime(path, FileTime.from(header.modified()));
      DurableFiles.sync(path);
      DurableFiles.syncParent(path);
    } catch (EOFException | ZipException damage) {
      throw damage;
    } catch (IOException e) {
      throw FileErrors.refusal("write " + path, e);
    }
  }

  /** Moves the folders into the warehouse, unless it has one of them already. */
  void publish() {
    if (Files.notExists(waiting)) {
      return;
    }
    try (Stream<Path> listed = Files.list(waiting)) {
      List<Path> names = listed.map(Path::getFileName).toList();
      for (Path name : names) {
        if (Files.exists(warehouse.resolve(name))) {
          throw new InvalidArgumentException(
              "%s exists, and a restore overwrites nothing. Restore into a new data folder, or move the old warehouse away."
                  .formatted(warehouse.resolve(name)));
        }
      }
      DurableFiles.createFolders(warehouse);
      for (Path name : names) {
        Files.move(waiting.resolve(name), warehouse.resolve(name));
      }
      DurableFiles.sync(warehouse);
    } catch (IOException e) {
      throw FileErrors.refusal("fill " + warehouse, e);
    }
  }

  @Override
  public void close() {
    CatalogStorage.local().deleteTree(Location.of(waiting));
  }
}
