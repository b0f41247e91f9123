package dev.tarn.formats.table;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.List;

/** A planned commit that gives a table the rows of an earlier version. */
public interface Restore {
  /** The key under which the commit records its {@link #target}. */
  String RESTORED_VERSION = "tarn.restored-version";

  /** The version whose rows come back. */
  long target();

  /** The version that was current when this was planned. */
  long base();

  /** The columns that the target had, and that the table has lost since. */
  List<String> droppedColumns();

  /**
   * Commits right after the {@link #base} or not at all, and gives the new version.
   *
   * @throws ConflictException if another writer has committed first
   * @throws OutcomeUnknownException if it may have been committed
   */
  long commit(String user) throws IOException;

  /** As {@link TableWrite#bypassedCatalog}. */
  boolean bypassedCatalog();

  static ConflictException overtaken() {
    return new ConflictException(
        "another writer has just committed, and the restore would undo that too; look at its history, and try again");
  }

  /** Refuses a version that has lost a file. */
  static void requireFile(Storage storage, Location file, long version) throws IOException {
    if (!storage.isFile(file)) {
      throw new InvalidArgumentException(
          "version %s needs the file %s, which is gone, perhaps vacuumed; choose a later version"
              .formatted(version, file.display()));
    }
  }

  /**
   * The refusal of a version whose files do not fit the table as it is now.
   *
   * @param change a clause that says what is different
   */
  static InvalidArgumentException unfit(long version, String change) {
    return new InvalidArgumentException(
        "%s since version %s, so the files of that version no longer fit; export it with 'table read --version %s --to FILE', and load that with 'table write --mode overwrite'"
            .formatted(change, version, version));
  }
}
