package dev.tarn.api.maintenance;

import dev.tarn.api.Name;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of a table's files, and what would mend it.
 *
 * @param version the one that is described; null if nothing has been committed
 * @param rows those that a query gives
 * @param deletedRows those that its files still hold, though they have been deleted or replaced
 * @param data the data files of that version
 * @param sizes the same files by their size, from the smallest range up
 * @param filesAfterOptimize how many data files an optimize expects to leave
 * @param space null if the table cannot be vacuumed
 * @param advice what to run, in order; empty for a healthy table
 * @param notes sentences on what cannot be done, and why
 */
public record TableHealth(
    Name table,
    @Nullable Long version,
    long rows,
    long deletedRows,
    FileTotals data,
    List<SizeRange> sizes,
    long filesAfterOptimize,
    Versions versions,
    @Nullable Space space,
    List<Advice> advice,
    List<String> notes) {
  /** Tables that have advice come first, and among them those with the most {@link #waste}. */
  public static final Comparator<TableHealth> WORST_FIRST =
      Comparator.<TableHealth, Boolean>comparing(health -> health.advice().isEmpty())
          .thenComparing(Comparator.comparingLong(TableHealth::waste).reversed());

  /** Engines reckon that opening a file costs as much as reading this many bytes. */
  private static final long OPEN_COST = 4L << 20;

  public TableHealth {
    sizes = List.copyOf(sizes);
    advice = List.copyOf(advice);
    notes = List.copyOf(notes);
  }

  /** The files that have at least {@code fromBytes}, and fewer than the next range starts at. */
  public record SizeRange(long fromBytes, FileTotals files) {}

  /** The versions that the table keeps. The times are null if there are none. */
  public record Versions(long count, @Nullable Instant oldest, @Nullable Instant newest) {}

  /**
   * What the table takes of its storage.
   *
   * @param stored all its files, metadata included
   * @param freeable those that a vacuum would delete now
   * @param retained those that a vacuum keeps only because they, or the old versions that need
   *     them, are not old enough yet
   */
  public record Space(FileTotals stored, FileTotals freeable, FileTotals retained) {}

  /**
   * Work that is worth doing.
   *
   * @param reason a sentence
   * @param command the task as a line for a shell
   */
  public record Advice(MaintenanceTask task, String reason, String command) {}

  /**
   * A measure to rank tables by, in bytes: the deleted rows' share of the data, what no current row
   * needs, and 4 MiB for each data file too many.
   */
  public long waste() {
    long deleted = (long) ((double) data.bytes() * deletedRows / Math.max(1, rows + deletedRows));
    long unneeded = space == null ? 0 : space.freeable().plus(space.retained()).bytes();
    return deleted + unneeded + OPEN_COST * Math.max(0, data.files() - filesAfterOptimize);
  }
}
