package dev.tarn.formats.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Changes;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.RowChange;
import dev.tarn.formats.table.RowSink;
import dev.tarn.formats.table.TableWrite;
import dev.tarn.storage.StagingFolder;
import dev.tarn.storage.Storage;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows and the files of one commit. Unless that may have been made, it leaves no file
 * behind.
 */
public final class TableWriter implements AutoCloseable {
  private final String attempt;
  private final TableWrite write;
  private final WriteLimits limits;
  private final @Nullable NewFiles files;
  private final @Nullable NewFiles feedFiles;
  private final boolean takesOutFiles;
  private final Operation operation;
  private long rows;
  private long copied;
  private @Nullable Long removed;

  TableWriter(
      String attempt,
      Storage storage,
      TableWrite write,
      WriteLimits limits,
      Operation operation,
      Removal removal) {
    this.operation = operation;
    this.takesOutFiles = removal instanceof Removal.Files && !removal.isEmpty();
    this.attempt = attempt;
    this.write = write;
    this.limits = limits;
    this.files = write.files().map(sink -> new NewFiles(storage, sink)).orElse(null);
    this.feedFiles = write.feed().map(feed -> new NewFiles(storage, feed.files())).orElse(null);
  }

  /** A name for a data file, or for a draft of one. */
  public static String newFileName() {
    return "part-" + UUID.randomUUID() + ".parquet";
  }

  /** Whether a name is such as {@link #newFileName} gives. */
  public static boolean isOwnName(String name) {
    return name.matches("part-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\.parquet");
  }

  /** What rows have to fit. */
  public List<Column> columns() {
    return write.columns();
  }

  /** Checks and writes rows, and gives their number. */
  public long addRows(Iterator<Row> added) {
    if (operation == Operation.DELETE && added.hasNext()) {
      refuseToLoseRowIds();
    }
    Optional<RowSink> own = write.rows();
    long count =
        own.isPresent()
            ? CheckedRows.copy(attempt, columns(), added, own.get())
            : route(added, columns(), row -> row, requireNonNull(files));
    rows += count;
    return count;
  }

  /** Says about how large the next rows are as Parquet. */
  void expect(long bytes) {
    requireNonNull(files).expect(bytes);
  }

  public Changes changes() {
    if (write.changes().isPresent()) {
      return Changes.IN_PLACE_OF_ROWS;
    }
    return write.feed().isPresent() ? Changes.BESIDE_ROWS : Changes.UNWANTED;
  }

  /**
   * Takes whole rows that have changed, unless {@link #changes} are unwanted. All that {@link
   * RowChange#takesOut} come first.
   */
  public void addChanges(RowChange change, Iterator<Row> changed) {
    write
        .changes()
        .ifPresent(
            sink -> {
              long count =
                  CheckedRows.copy(attempt, columns(), changed, row -> sink.add(change, row));
              rows += change.takesOut() ? 0 : count;
            });
    write
        .feed()
        .ifPresent(
            feed ->
                route(
                    changed,
                    feed.columns(),
                    row -> feed.entry().apply(change, row),
                    requireNonNull(feedFiles)));
  }

  /** Writes what {@code stored} makes of each row, which has these columns. */
  private long route(
      Iterator<Row> added, List<Column> columns, UnaryOperator<Row> stored, NewFiles target) {
    try (PartitionRouter router = new PartitionRouter(columns, limits, target);
        RowSorter sorter =
            target.order().map(order -> new RowSorter(columns, order, limits)).orElse(null)) {
      RowSink sink = sorter == null ? router::add : sorter;
      long count = CheckedRows.copy(attempt, columns(), added, row -> sink.add(stored.apply(row)));
      return Failures.explain(
          attempt,
          () -> {
            if (sorter != null) {
              sorter.drainTo(router::add);
            }
            router.finish();
            return count;
          });
    }
  }

  /** How files must look that another program writes. Empty if the table takes only rows. */
  public Optional<FileLayout> layout() {
    return write.files().map(FileSink::layout);
  }

  /** A local folder for that program to write in. */
  public StagingFolder draftFolder() {
    return Failures.explain(attempt, requireNonNull(files)::draftFolder);
  }

  /** Whether the format can record the partition of a row. */
  public boolean canPartition(Row row) {
    try {
      var unused = requireNonNull(files).partitionOf(row);
      return true;
    } catch (InvalidArgumentException e) {
      return false;
    }
  }

  /**
   * Moves a finished draft into the table. All its rows have the partition of {@code sample}, and
   * are in the layout's order.
   */
  public void addFile(Path draft, Row sample) {
    if (operation == Operation.DELETE) {
      refuseToLoseRowIds();
    }
    rows += Failures.explain(attempt, () -> requireNonNull(files).publish(draft, sample));
  }

  /**
   * Says that so many of the rows are only carried over, unchanged, from files that the commit
   * removes. The table's history then counts them as neither added nor removed. It is best said
   * first, since a table whose rows have ids refuses it.
   */
  public void countCopied(long count) {
    if (count > 0) {
      refuseToLoseRowIds();
    }
    copied += count;
  }

  /**
   * Says how many rows the commit deletes or updates. A format's own figures count records, among
   * which may be retractions, and rows that had been deleted before.
   */
  public void countRemoved(long count) {
    removed = count;
  }

  /** For a commit that writes rows of the removed files again, changed or not. */
  void refuseToLoseRowIds() {
    if (takesOutFiles && write.rowIds().isPresent()) {
      throw Failures.of(
          attempt,
          new UnsupportedException(
              "it has %s, and Tarn cannot keep the ids of rows that it updates or moves to another file. It can add rows, and delete or replace whole files, such as a partition's; for more, use an engine such as Spark"
                  .formatted(write.rowIds().get())));
    }
  }

  TableRows.Appended commit(String user) {
    CommitLabel label = new CommitLabel(operation, user, rows, copied, removed);
    return new TableRows.Appended(
        rows,
        Failures.explain(
            attempt,
            () -> {
              for (NewFiles written :
                  Stream.of(files, feedFiles).filter(Objects::nonNull).toList()) {
                written.requirePresent();
              }
              return write.commit(label);
            }));
  }

  @Override
  public void close() {
    write.close();
    if (!write.mayHaveLanded()) {
      Stream.of(files, feedFiles).filter(Objects::nonNull).forEach(NewFiles::discard);
    }
  }
}
