package dev.tarn.formats.plain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Failures;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.FileInput;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes Parquet files as a table, if they are laid out as Hive does it. */
public final class ParquetLayout {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  /** Any user may ask for this, and the catalog's own process reads each footer. */
  private static final int MAX_FILES = 25_000;

  private ParquetLayout() {}

  /**
   * The table that a Parquet file is, or a folder with such files in it or below folders named
   * {@code column=value}.
   *
   * @throws InvalidArgumentException if the files are not those of one table
   */
  public static Optional<TableDefinition> describe(Storage storage, Location source)
      throws IOException {
    boolean folder = storage.isFolder(source);
    if (folder
        ? !leadsToParquet(storage, source)
        : !(storage.isFile(source) && isParquet(storage, source))) {
      return Optional.empty();
    }
    return Optional.of(
        Failures.explain(
            "take " + source.display() + " for a Parquet table",
            () -> {
              if (folder) {
                requireBounded(storage, source);
              }
              List<PlainFile> files = PlainFile.list(storage, source, values -> true);
              if (folder) {
                requireOneLayout(source, files);
              }
              // The next file may well have a null.
              List<Column> columns =
                  InferredColumns.of(files).stream()
                      .map(column -> column.withNullable(true))
                      .toList();
              List<String> partitions =
                  files.get(0).partitions().keySet().stream()
                      .map(name -> columns.get(InferredColumns.indexOf(columns, name)).name())
                      .toList();
              return TableDefinition.of("parquet", columns)
                  .withLocation(source.toString())
                  .withLayout(Layout.partitionedBy(partitions));
            }));
  }

  /** Opens one file of each folder, until it finds Parquet. */
  private static boolean leadsToParquet(Storage storage, Location folder) throws IOException {
    List<FileEntry> entries;
    try (Stream<FileEntry> listed = storage.list(folder, name -> !PlainFile.isHidden(name))) {
      entries = listed.toList();
    }
    Optional<FileEntry> file =
        entries.stream()
            .filter(entry -> entry.isFile() && entry.size() > 0)
            .min(
                Comparator.comparing((FileEntry entry) -> !entry.name().endsWith(".parquet"))
                    .thenComparing(FileEntry::name));
    if (file.isPresent() && isParquet(storage, file.get().location())) {
      return true;
    }
    for (FileEntry entry : entries) {
      if (entry.isFolder()
          && entry.name().indexOf('=') > 0
          && leadsToParquet(storage, entry.location())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isParquet(Storage storage, Location file) throws IOException {
    try (FileInput in = storage.open(file)) {
      return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
    }
  }

  /** The right to a folder is none to the columns of what its links lead to. */
  private static void requireBounded(Storage storage, Location folder) throws IOException {
    Location real = storage.canonical(folder);
    int files = 0;
    try (Stream<FileEntry> entries = storage.walk(folder)) {
      for (Iterator<FileEntry> each = entries.iterator(); each.hasNext(); ) {
        FileEntry entry = each.next();
        if (entry.kind() == FileEntry.Kind.LINK
            && !real.contains(storage.canonical(entry.location()))) {
          throw new InvalidArgumentException(
              "the link %s leads out of it. Give --format PARQUET to register it as it is"
                  .formatted(entry.location().display()));
        }
        if (!entry.isFolder() && !PlainFile.isHidden(entry.name()) && ++files > MAX_FILES) {
          throw new InvalidArgumentException(
              "it has more than %s files to take the columns from. Register it with --format PARQUET and its columns"
                  .formatted(MAX_FILES));
        }
      }
    }
  }

  private static void requireOneLayout(Location folder, List<PlainFile> files) {
    List<String> keys = List.copyOf(files.get(0).partitions().keySet());
    int depth = folder.enclosingKeys().size() + keys.size() + 1;
    for (PlainFile file : files) {
      Location location = file.path().location();
      if (location.enclosingKeys().size() != depth
          || !List.copyOf(file.partitions().keySet()).equals(keys)) {
        throw new InvalidArgumentException(
            "%s and %s do not lie below folders of the same partition columns, so they may belong to several tables. Give the folder of one, or --format PARQUET to take all files for one table"
                .formatted(files.get(0).path().location().display(), location.display()));
      }
    }
  }
}
