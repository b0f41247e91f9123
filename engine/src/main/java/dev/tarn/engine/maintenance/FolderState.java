package dev.tarn.engine.maintenance;

import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;

/** All the files in a folder, summed up so that any change to them shows. */
record FolderState(FileTotals totals, long digest) {
  static FolderState of(Storage storage, Location folder) throws IOException {
    try (Stream<FileEntry> files = storage.walk(folder)) {
      return files
          .filter(FileEntry::isFile)
          .map(
              file ->
                  new FolderState(
                      new FileTotals(1, file.size()), Objects.hash(file.name(), file.modified())))
          .reduce(new FolderState(FileTotals.NONE, 0), FolderState::plus);
    }
  }

  private FolderState plus(FolderState other) {
    return new FolderState(totals.plus(other.totals), digest + other.digest);
  }
}
