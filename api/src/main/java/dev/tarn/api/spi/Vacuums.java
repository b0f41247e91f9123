package dev.tarn.api.spi;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.FileTotals;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a vacuum needs of the catalog. The id makes sure that a name still means the same table. */
public interface Vacuums {
  /**
   * What stands in the way of deleting a table's files.
   *
   * @param refusal a sentence, if none may be deleted
   * @param paths the files and folders that other objects on record need, as literal URLs
   */
  record Holds(@Nullable String refusal, List<String> paths) {
    public Holds {
      paths = List.copyOf(paths);
    }
  }

  /**
   * The versions that a vacuum wants to expire.
   *
   * @param oldestKept the first version that it keeps
   * @param age that of the vacuum. Replaced metadata is kept no longer, and for zero none is
   */
  record Release(long oldestKept, Duration age, boolean dryRun) {}

  /**
   * Takes the right to read the table's files.
   *
   * @param dryRun any other run is a job, whose failure all who see the table can read
   */
  Holds holds(Name table, UUID id, boolean dryRun);

  /**
   * Takes versions out of the table's mirror, and gives the oldest version that must be kept all
   * the same, for the queries that still use the mirror's earlier metadata.
   */
  long releaseMirror(Name table, UUID id, Release release);

  /** Puts a vacuum into the change log. */
  void report(Name table, UUID id, FileTotals before, FileTotals after);
}
