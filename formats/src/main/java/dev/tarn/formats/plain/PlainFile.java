package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.values.PartitionText;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A data file in a folder that is laid out as Hive does it.
 *
 * @param partitions the values that the folders above it give, outermost first
 */
record PlainFile(ParquetFile path, long size, Map<String, @Nullable String> partitions) {
  /** Where there is one of these, a log says which files count. */
  private static final Set<String> LOGS = Set.of("_delta_log", "_spark_metadata", ".hoodie");

  /** The file that {@code source} is, or those below it in the order of their paths. */
  static List<PlainFile> list(Storage storage, Location source) throws IOException {
    FileEntry found =
        storage
            .stat(source)
            .orElseThrow(() -> new InvalidArgumentException(source.display() + " does not exist"));
    if (!found.isFolder()) {
      return List.of(new PlainFile(new ParquetFile(storage, source), found.size(), Map.of()));
    }
    List<PlainFile> files = new ArrayList<>();
    collect(storage, source, Map.of(), new HashSet<>(), files);
    files.sort(Comparator.comparing(file -> file.path().location().display()));
    return files;
  }

  /** Follows links. {@code above} holds the folders on the way here, to tell a loop. */
  private static void collect(
      Storage storage,
      Location folder,
      Map<String, @Nullable String> partitions,
      Set<Location> above,
      List<PlainFile> files)
      throws IOException {
    Location real = storage.canonical(folder);
    if (!above.add(real)) {
      throw new FileSystemLoopException(folder.display());
    }
    try (Stream<FileEntry> entries =
        storage.list(folder, name -> LOGS.contains(name) || !isHidden(name))) {
      for (FileEntry listed : entries.toList()) {
        FileEntry entry =
            listed.kind() == FileEntry.Kind.LINK
                ? storage.stat(listed.location()).orElse(listed)
                : listed;
        if (entry.isFolder() && LOGS.contains(entry.name())) {
          throw new InvalidArgumentException(
              "only the log %s knows which files hold its rows; read it as a table of that format"
                  .formatted(entry.location().display()));
        } else if (entry.isFolder()) {
          collect(storage, entry.location(), with(partitions, entry.name()), above, files);
        } else if (!isHidden(entry.name()) && entry.size() > 0) {
          // Writers leave empty files as markers.
          files.add(
              new PlainFile(new ParquetFile(storage, entry.location()), entry.size(), partitions));
        }
      }
    }
    above.remove(real);
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  private static Map<String, @Nullable String> with(
      Map<String, @Nullable String> partitions, String folder) {
    Map<String, @Nullable String> values = new LinkedHashMap<>(partitions);
    int equals = folder.indexOf('=');
    if (equals > 0) {
      String value = folder.substring(equals + 1);
      values.put(
          Location.unescape(folder.substring(0, equals)),
          value.equals(PartitionText.NULL) ? null : Location.unescape(value));
    }
    return values;
  }
}
