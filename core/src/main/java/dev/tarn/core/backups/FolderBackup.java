package dev.tarn.core.backups;

import dev.tarn.api.error.StorageException;
import dev.tarn.core.files.TakeoverMarks;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.store.BackupFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A local folder on its way into a backup, while its writers go on. Links are left out, and so is a
 * file that is deleted before its turn.
 *
 * @param name what the backup calls it
 * @param first see {@link TableFormat#copiedFirst}
 */
record FolderBackup(String name, Path root, List<String> first) {
  void copyTo(BackupFiles files) {
    Set<Path> done = new HashSet<>(Set.of(root.resolve(TakeoverMarks.NAME)));
    try {
      if (Files.notExists(root)) {
        // An object that has no file yet must still get a folder in the new warehouse.
        files.add(
            new BackupFiles.Header(name + "/", 0, Instant.EPOCH), InputStream.nullInputStream());
      }
      for (Path path : Stream.concat(first.stream().map(root::resolve), Stream.of(root)).toList()) {
        copy(path, done, files);
        done.add(path);
      }
    } catch (IOException e) {
      throw new StorageException("Cannot back up the folder %s: %s.".formatted(root, e), e);
    }
  }

  private void copy(Path path, Set<Path> done, BackupFiles files) throws IOException {
    if (done.contains(path)) {
      return;
    }
    String relative = Path.of(name).resolve(root.relativize(path)).toString();
    try {
      BasicFileAttributes file =
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      Instant modified = file.lastModifiedTime().toInstant();
      if (file.isRegularFile()) {
        try (SeekableByteChannel content = Files.newByteChannel(path, LinkOption.NOFOLLOW_LINKS)) {
          files.add(
              new BackupFiles.Header(relative, content.size(), modified),
              Channels.newInputStream(content));
        }
      } else if (file.isDirectory()) {
        files.add(
            new BackupFiles.Header(relative + "/", 0, modified), InputStream.nullInputStream());
        for (Path child : childrenOf(path)) {
          copy(child, done, files);
        }
      }
    } catch (NoSuchFileException e) {
      // Writers delete their temporary files, and versions that have expired.
    }
  }

  private static List<Path> childrenOf(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    }
  }
}
