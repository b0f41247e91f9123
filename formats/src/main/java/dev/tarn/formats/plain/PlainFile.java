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
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A data file in a folder that is laid out as Hive does it.
 *
 * @param partitions the values that the folders above it give, outermost first
 */
public record PlainFile(ParquetFile path, long size, Map<String, @Nullable String> partitions) {
  /** Where there is one of these, a log says which files count. */
  private static final Set<String> LOGS = Set.of("_delta_log", "_spark_metadata", ".hoodie");

  /**
   * The file that {@code source} is, or those below it in the order of their paths.
   *
   * @param wanted tells by its values, and those of the folders above it, whether to enter a folder
   */
  public static List<PlainFile> list(
      Storage storage, Location source, Predicate<Map<String, @Nullable String>> wanted)
      throws IOException {
    FileEntry found =
        storage
            .stat(source)
            .orElseThrow(() -> new InvalidArgumentException(source.display() + " does not exist"));
    if (!found.isFolder()) {
      return List.of(new PlainFile(new ParquetFile(storage, source), found.size(), Map.of()));
    }
    List<PlainFile> files = new ArrayList<>();
    collect(storage, source, Map.of(), wanted, new HashSet<>(), files);
    files.sort(Comparator.comparing(file -> file.path().location().display()));
    return files;
  }

  /** Refuses a folder that belongs to a format with a log, and lists none of its data. */
  public static void requireNoLog(Storage storage, Location folder) throws IOException {
    if (storage.stat(folder).filter(FileEntry::isFolder).isEmpty()) {
      return;
    }
    for (String log : LOGS) {
      if (storage.exists(folder.resolve(log)) && isLog(storage, folder.resolve(log))) {
        throw hasLog(folder.resolve(log));
      }
    }
    for (String name : List.of("metadata", "schema")) {
      Location inner = folder.resolve(name);
      if (storage.stat(inner).filter(FileEntry::isFolder).isPresent()) {
        try (Stream<FileEntry> entries = storage.list(inner, any -> true)) {
          if (entries.anyMatch(entry -> isLogFile(name, entry.name()))) {
            throw hasLog(inner);
          }
        }
      }
    }
  }

  /**
   * A conversion that is killed before its commit leaves Delta's folder with at most a hidden file.
   */
  private static boolean isLog(Storage storage, Location folder) throws IOException {
    if (!folder.lastSegment().equals("_delta_log")) {
      return true;
    }
    try (Stream<FileEntry> entries = storage.list(folder, name -> !name.startsWith("."))) {
      return entries.findAny().isPresent();
    }
  }

  /** Iceberg's and Paimon's logs are in folders with ordinary names. */
  private static boolean isLogFile(String folder, String file) {
    return (folder.equals("metadata") && file.matches(".*\\.metadata\\.json(\\.gz)?"))
        || (folder.equals("schema") && file.equals("schema-0"));
  }

  private static InvalidArgumentException hasLog(Location log) {
    return new InvalidArgumentException(
        "only the log %s knows which files hold its rows; read it as a table of that format"
            .formatted(log.display()));
  }

  /** Follows links. {@code above} holds the folders on the way here, to tell a loop. */
  private static void collect(
      Storage storage,
      Location folder,
      Map<String, @Nullable String> partitions,
      Predicate<Map<String, @Nullable String>> wanted,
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
          if (isLog(storage, entry.location())) {
            throw hasLog(entry.location());
          }
        } else if (entry.isFolder()) {
          Map<String, @Nullable String> values = with(partitions, entry.name());
          if (wanted.test(values)) {
            collect(storage, entry.location(), values, wanted, above, files);
          }
        } else if (isLogFile(folder.lastSegment(), entry.name())) {
          throw hasLog(folder);
        } else if (!isHidden(entry.name()) && entry.size() > 0) {
          // Writers leave empty files as markers.
          files.add(
              new PlainFile(new ParquetFile(storage, entry.location()), entry.size(), partitions));
        }
      }
    }
    above.remove(real);
  }

  static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  /** Of two folders with one name the outer counts, so that it can be passed over by its value. */
  static Map<String, @Nullable String> with(
      Map<String, @Nullable String> partitions, String folder) {
    Map<String, @Nullable String> values = new LinkedHashMap<>(partitions);
    int equals = folder.indexOf('=');
    if (equals > 0 && !values.containsKey(Location.unescape(folder.substring(0, equals)))) {
      String value = folder.substring(equals + 1);
      values.put(
          Location.unescape(folder.substring(0, equals)),
          value.equals(PartitionText.NULL) ? null : Location.unescape(value));
    }
    return values;
  }
}
