package dev.tarn.formats.table;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.type.Column;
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

  /** Whether a commit that adds no rows either would change nothing, and so need not be made. */
  boolean isEmpty();

  /** See {@link #NOTHING}. */
  record Nothing() implements Removal {
    @Override
    public boolean isEmpty() {
      return true;
    }
  }

  /** See {@link #EVERYTHING}. */
  record Everything() implements Removal {
    @Override
    public boolean isEmpty() {
      return false;
    }
  }

  /**
   * Some files of a version. Those of one {@link Split} go together.
   *
   * @param read the rows that the change rests on, besides those of these files
   */
  record Files(TableVersion base, List<TableFile> files, Filter read) implements Removal {
    public Files {
      files = List.copyOf(files);
    }

    /** The refusal of a change that another has overtaken. */
    public static ConflictException conflict() {
      return new ConflictException("another writer has changed the same rows; try again");
    }

    @Override
    public boolean isEmpty() {
      return files.isEmpty();
    }

    /**
     * Refuses to follow a version in which what the change rests on is no longer as it was. A
     * format asks before each try, and then commits right after that version or not at all.
     */
    public void requireUnchangedIn(TableVersion latest) throws IOException {
      // The ids count too: rewritten rows would carry a dropped column's values into its namesake.
      if (!uncommented(latest).equals(uncommented(base))) {
        throw new ConflictException("its columns have changed since its rows were read; try again");
      }
      if (!states(filesOf(latest, Filter.ALL)).containsAll(states(files))
          || (!read.equals(Filter.NONE)
              && !states(filesOf(latest, read)).equals(states(filesOf(base, read))))) {
        throw conflict();
      }
    }

    public Set<Location> locations() {
      return files.stream().map(TableFile::location).collect(Collectors.toSet());
    }

    private static List<Column> uncommented(TableVersion version) {
      return version.columns().stream().map(column -> column.withComment(null)).toList();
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
