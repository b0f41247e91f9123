package dev.tarn.core.files;

import dev.tarn.api.fileset.FileInfo;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a table that is staged in a folder of the user's. That folder is not Tarn's to
 * delete, unless all in it is provably the staged table's. So staging in an empty folder marks the
 * table with the files that it began with.
 */
public record StagedFiles(CatalogStorage storage, Formats formats) {
  /** The key of that mark. It is part of the store's format. */
  private static final String FIRST_FILES = "staged.first-files";

  /** A file by its name, its size and its time, which tell it from another in its place. */
  private static String stamp(FileInfo file) {
    return file.name() + " " + file.size() + " " + file.modifiedAt().getEpochSecond();
  }

  /** The first files that a staged table is marked with, if it is. */
  public static @Nullable String firstFiles(Entry entry) {
    return entry.body() instanceof TableBody table ? table.state().marks().get(FIRST_FILES) : null;
  }

  /** The state with this mark, or for null without one. */
  public static TableState marked(TableState state, @Nullable String firstFiles) {
    Map<String, String> marks = new HashMap<>(state.marks());
    marks.compute(FIRST_FILES, (key, old) -> firstFiles);
    return new TableState(state.definition(), marks);
  }

  public boolean isEmpty(Location folder) {
    return storage.reaches(folder) && filesIn(folder).findAny().isEmpty();
  }

  /** All that a folder holds, as a mark. */
  public String list(Location folder) {
    return filesIn(folder).map(StagedFiles::stamp).collect(Collectors.joining("\n"));
  }

  /** Whether a folder still holds the table that began with these files. */
  public boolean holds(Location folder, String firstFiles) {
    return !firstFiles.isEmpty()
        && storage.reaches(folder)
        && filesIn(folder)
            .map(StagedFiles::stamp)
            .collect(Collectors.toSet())
            .containsAll(firstFiles.lines().toList());
  }

  /**
   * Deletes the folder of a table that will never be created, if it holds nothing but the first
   * files and data files of Tarn's. A commit would have made another file, so no version names
   * those.
   */
  public void deleteIfUnused(StoreReader store, Entry abandoned) {
    String firstFiles = firstFiles(abandoned);
    if (firstFiles == null) {
      return;
    }
    TableBody table = (TableBody) abandoned.body();
    Location folder = storage.canonical(table.location());
    TableFormat format = formats.table(table.variant());
    Set<String> first = firstFiles.lines().collect(Collectors.toSet());
    if (store.overlapping(folder).isEmpty()
        && holds(folder, firstFiles)
        && filesIn(folder)
            .allMatch(file -> first.contains(stamp(file)) || format.isOwnDataFile(file.name()))) {
      // The folder itself may be the user's, or a mount.
      for (FileInfo entry : storage.list(folder).orElse(List.of())) {
        if (entry.folder()) {
          storage.deleteTree(folder.resolve(entry.name()));
        } else {
          storage.delete(folder.resolve(entry.name()));
        }
      }
    }
  }

  private Stream<FileInfo> filesIn(Location folder) {
    return storage.list(folder).orElse(List.of()).stream()
        .flatMap(file -> file.folder() ? filesIn(folder.resolve(file.name())) : Stream.of(file));
  }
}
