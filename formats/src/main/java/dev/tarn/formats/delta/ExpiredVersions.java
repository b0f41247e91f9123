package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Delta has no record of the versions whose files a vacuum has deleted, and its log outlasts them.
 * So Tarn keeps one: a file that is named for the oldest version that stays. Two vacuums at once
 * each write their own, and the highest counts.
 */
record ExpiredVersions(LogFolder log) {
  /** The oldest version that is kept, of a table whose latest is this. */
  long oldestKept(long latest) throws IOException {
    return marks().stream().filter(mark -> mark <= latest).reduce(0L, Math::max);
  }

  void requireKept(long version, long latest) {
    try {
      long oldest = version < latest ? oldestKept(latest) : 0;
      if (version < oldest) {
        throw new InvalidArgumentException(
            "it has no version %s, which has expired; the oldest that it keeps is %s"
                .formatted(version, oldest));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void expireBefore(long version) throws IOException {
    log.storage().createFolders(folder());
    log.storage().write(file(version), WriteMode.REPLACE, "");
    for (long mark : marks()) {
      if (mark < version) {
        log.storage().delete(file(mark));
      }
    }
  }

  private List<Long> marks() throws IOException {
    try (Stream<FileEntry> files =
        log.storage().list(folder(), name -> name.matches("oldest-\\d{1,18}"))) {
      return files.map(file -> Long.valueOf(file.name().substring("oldest-".length()))).toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  private Location file(long version) {
    return folder().resolve("oldest-" + version);
  }

  private Location folder() {
    return log.location().resolve("_tarn_kept");
  }
}
