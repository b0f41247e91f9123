package dev.tarn.formats.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.RowSink;
import dev.tarn.formats.table.TableWrite;
import dev.tarn.storage.StagingFolder;
import dev.tarn.storage.Storage;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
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
  private long rows;
  private long copied;

  TableWriter(String attempt, Storage storage, TableWrite write, WriteLimits limits) {
    this.attempt = attempt;
    this.write = write;
    this.limits = limits;
    this.files = write.files().map(sink -> new NewFiles(storage, sink)).orElse(null);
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
    Optional<RowSink> own = write.rows();
    long count =
        own.isPresent() ? CheckedRows.copy(attempt, columns(), added, own.get()) : route(added);
    rows += count;
    return count;
  }

  private long route(Iterator<Row> added) {
    try (PartitionRouter router = new PartitionRouter(columns(), limits, requireNonNull(files))) {
      long count = CheckedRows.copy(attempt, columns(), added, router::add);
      return Failures.explain(
          attempt,
          () -> {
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

  /** Moves a finished draft into the table. All its rows have the partition of {@code sample}. */
  public void addFile(Path draft, Row sample) {
    rows += Failures.explain(attempt, () -> requireNonNull(files).publish(draft, sample));
  }

  /**
   * Says that so many of the rows are only carried over, unchanged, from files that the commit
   * removes. The table's history then counts them as neither added nor removed.
   */
  public void countCopied(long count) {
    copied += count;
  }

  TableRows.Appended commit(Operation operation, String user) {
    CommitLabel label = new CommitLabel(operation, user, rows, copied);
    return new TableRows.Appended(rows, Failures.explain(attempt, () -> write.commit(label)));
  }

  @Override
  public void close() {
    write.close();
    if (files != null && !write.mayHaveLanded()) {
      files.discard();
    }
  }
}
