package dev.tarn.formats.rows;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.table.Layout;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Compaction;
import dev.tarn.formats.table.CompactionWrite;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.MergedFiles;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.formats.table.TableFile;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;

/** Makes the commits of a {@link Compaction}. Its failures name the table. */
public final class Compactor {
  private final String attempt;
  private final TableAccess access;
  private final Compaction compaction;
  private final WriteLimits limits;
  private final LongConsumer report;

  Compactor(
      String attempt,
      TableAccess access,
      Compaction compaction,
      WriteLimits limits,
      LongConsumer report) {
    this.attempt = attempt;
    this.access = access;
    this.compaction = compaction;
    this.limits = limits;
    this.report = compaction.bypassesCatalog() ? report : version -> {};
  }

  public Compaction compaction() {
    return compaction;
  }

  /** Does other work on the table, and words its failure in the same way. */
  public <T> T explain(Failures.Work<T> work) {
    return Failures.explain(attempt, work);
  }

  /** Begins a commit whose new files have this order. */
  public Batch begin(List<Layout.SortOrder> order) {
    return new Batch(explain(() -> compaction.begin(order)));
  }

  /** As {@link Compaction#compactMetadata}. */
  public OptionalLong compactMetadata() {
    CommitLabel label = new CommitLabel(Operation.OPTIMIZE, access.user().get(), 0, 0, null);
    OptionalLong version = explain(() -> compaction.compactMetadata(label));
    version.ifPresent(report);
    return version;
  }

  private static Split unbounded(Split split) {
    return split instanceof Split.Parquet file
        ? new Split.Parquet(
            file.file(),
            MergedFiles.unbounded(file.stored()),
            file.match(),
            file.constants(),
            file.rowIds())
        : split;
  }

  /** One commit in the making. Unless that may have been made, it leaves no file behind. */
  public final class Batch implements AutoCloseable {
    private final CompactionWrite write;
    private final TableWriter writer;

    private Batch(CompactionWrite write) {
      this.write = write;
      this.writer =
          new TableWriter(
              attempt, access.storage(), write, limits, Operation.OPTIMIZE, Removal.NOTHING);
    }

    /**
     * Merges some files of one group.
     *
     * @param copy writes all rows of a scan, and gives their number. It is not asked if the format
     *     does that itself
     */
    public void merge(List<TableFile> files, ToLongBiFunction<Scan, TableWriter> copy) {
      List<Split> splits =
          explain(() -> write.replace(files)).stream().map(Compactor::unbounded).toList();
      if (splits.isEmpty()) {
        return;
      }
      List<Integer> all = IntStream.range(0, write.columns().size()).boxed().toList();
      // Small files become one, or else each run might find as many to merge again.
      writer.expect(files.stream().mapToLong(TableFile::size).sum());
      long copied =
          copy.applyAsLong(
              new Scan(attempt, access.storage(), write.columns(), all, splits), writer);
      writer.countCopied(copied);
      requireAll(files, copied);
    }

    private void requireAll(List<TableFile> files, long copied) {
      long counted = 0;
      for (TableFile file : files) {
        Long rows = file.statistics().rows();
        if (rows == null || file.deletes() != null) {
          return;
        }
        counted += rows;
      }
      if (copied != counted) {
        throw Failures.of(
            attempt,
            new StorageException(
                "its metadata counts %s rows in %s and the files to be merged with it, but they hold %s; restore the files from a backup"
                    .formatted(counted, files.get(0).location().display(), copied)));
      }
    }

    /** Gives the new version. */
    public long commit() {
      long version = writer.commit(access.user().get()).version();
      report.accept(version);
      return version;
    }

    @Override
    public void close() {
      writer.close();
    }
  }
}
