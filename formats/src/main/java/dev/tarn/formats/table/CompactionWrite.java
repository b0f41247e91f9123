package dev.tarn.formats.table;

import dev.tarn.api.error.ConflictException;
import java.io.IOException;
import java.util.List;

/**
 * A commit that changes no row. It passes another writer's appends, and gives way to a change of
 * the files that it replaces.
 */
public interface CompactionWrite extends TableWrite {
  /**
   * Takes out some files of one {@link FileGroup}.
   *
   * @return their rows, with this write's columns, which the caller must add before it calls again.
   *     Empty if the format has written them anew itself
   */
  List<Split> replace(List<TableFile> files) throws IOException;

  /** The refusal of a compaction that another writer has overtaken. */
  static ConflictException overtaken() {
    return new ConflictException("another writer has changed the same files; try again");
  }
}
