package dev.tarn.formats.table;

import dev.tarn.api.table.Layout;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** One version of a table, as the base of commits that put the same rows in other files. */
public interface Compaction {
  TableVersion base();

  /** The size that a data file should have. */
  long targetBytes();

  /** The table's own sort order or clustering. */
  List<Layout.SortOrder> order();

  /** Whether its rows can be given another order. */
  default boolean canSort() {
    return true;
  }

  /** All the version's data files. */
  List<FileGroup> groups() throws IOException;

  /**
   * Begins a commit. Several may follow each other, if they replace different files.
   *
   * @param order that of the rows in each new file
   */
  CompactionWrite begin(List<Layout.SortOrder> order) throws IOException;

  /** How many files of metadata or of unused deletes a reader could be spared. */
  long surplusMetadata() throws IOException;

  /** Whether what a reader needs still tells of removed files or rows, such as by their bounds. */
  boolean remembersRemovals() throws IOException;

  /**
   * Writes the table's metadata anew, so that it is small and tells nothing of the files that have
   * been removed. No version expires.
   *
   * @return the version, if that took a commit
   */
  OptionalLong compactMetadata(CommitLabel label) throws IOException;

  /** Whether its commits go past the catalog, which must then be told of them. */
  boolean bypassesCatalog();
}
