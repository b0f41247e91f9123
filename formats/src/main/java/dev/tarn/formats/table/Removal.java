package dev.tarn.formats.table;

import dev.tarn.api.error.ConflictException;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What a commit takes out of its table. */
public sealed interface Removal {
  /** An append, which no other writer's rows conflict with. */
  Removal NOTHING = new Nothing();

  /** An overwrite, of every row that the table has when it commits. */
  Removal EVERYTHING = new Everything();

  /** See {@link #NOTHING}. */
  record Nothing() implements Removal {}

  /** See {@link #EVERYTHING}. */
  record Everything() implements Removal {}

  /**
   * Some files of a version. Those of one {@link Split} go together.
   *
   * @param read the rows that the change rests on, besides those of these files
   */
  record Files(TableVersion base, List<TableFile> files, Filter read) implements Removal {
    /**
     * Refuses to follow a version in which what the change rests on is no longer as it was. A
     * format asks before each try, and then commits right after that version or not at all.
     */
    public void requireUnchangedIn(TableVersion latest) throws IOException {
      if (!states(filesOf(latest, Filter.ALL)).containsAll(states(files))
          || (!read.equals(Filter.NONE)
              && !states(filesOf(latest, read)).equals(states(filesOf(base, read))))) {
        throw new ConflictException("another writer has changed the same rows; try again");
      }
    }

    public Set<Location> locations() {
      return files.stream().map(TableFile::location).collect(Collectors.toSet());
    }

    private static List<TableFile> filesOf(TableVersion version, Filter filter) throws IOException {
      return version.splits(filter).stream().flatMap(split -> split.files().stream()).toList();
    }

    private static Set<List<Object>> states(List<TableFile> files) {
      return files.stream()
          .map(
              file ->
                  List.<Object>of(
                      file.location(), file.deletes() == null ? "" : file.deletes().id()))
          .collect(Collectors.toSet());
    }
  }
}
