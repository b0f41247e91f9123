package dev.tarn.engine.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.Layout;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.duckdb.ParquetCopy;
import dev.tarn.engine.duckdb.Relation;
import dev.tarn.engine.duckdb.ScanRelation;
import dev.tarn.engine.maintenance.CompactionPlan.Bin;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.rows.Compactor;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.rows.TableWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Merges bins of files, and commits them in batches, so that a failure spoils little work. */
final class Merger {
  private static final Logger LOG = LoggerFactory.getLogger(Merger.class);

  /** A batch's files may all lie in the temporary folder at once. */
  private static final long BATCH_BYTES = 1L << 30;

  private static final int BATCH_FILES = 10_000;

  /** Less is copied row by row sooner than DuckDB has planned it. */
  private static final long BULK_BYTES = 256 << 10;

  private final Workplace workplace;
  private @Nullable DuckDb database;
  private @Nullable Long version;
  private @Nullable ConflictException conflict;
  private long rewrittenFiles;

  Merger(Workplace workplace) {
    this.workplace = workplace;
  }

  /** The last that it has committed. */
  @Nullable Long version() {
    return version;
  }

  /** Why a batch of the last run has given way, if one has. */
  @Nullable ConflictException conflict() {
    return conflict;
  }

  long rewrittenFiles() {
    return rewrittenFiles;
  }

  void run(Compactor compactor, List<Bin> bins, List<Layout.SortOrder> order) {
    conflict = null;
    try (Progress shown = workplace.observer().begin("Optimizing")) {
      Tally tally = new Tally(shown, bins.stream().mapToLong(Bin::bytes).sum());
      for (List<Bin> batch : batches(bins)) {
        try (Compactor.Batch commit = compactor.begin(order)) {
          for (Bin bin : batch) {
            Progress progress = tally.next(bin);
            progress.advance(0, 0);
            commit.merge(bin.files(), (rows, writer) -> copy(rows, writer, bin, progress));
            progress.advance(bin.rows(), 1);
          }
          version = commit.commit();
          rewrittenFiles += batch.stream().mapToLong(bin -> bin.members().size()).sum();
        } catch (ConflictException e) {
          conflict = e;
        } finally {
          closeDatabase();
        }
      }
    }
  }

  private List<List<Bin>> batches(List<Bin> bins) {
    long room =
        Math.min(BATCH_BYTES, requireNonNullElse(workplace.limits().spillBytes(), BATCH_BYTES));
    List<List<Bin>> batches = new ArrayList<>();
    long bytes = 0;
    long files = 0;
    for (Bin bin : bins) {
      bytes += bin.bytes();
      files += bin.members().size();
      if (batches.isEmpty() || bytes > room || files > BATCH_FILES) {
        batches.add(new ArrayList<>());
        bytes = bin.bytes();
        files = bin.members().size();
      }
      batches.get(batches.size() - 1).add(bin);
    }
    return batches;
  }

  private long copy(Scan scan, TableWriter writer, Bin bin, Progress progress) {
    if (bin.bytes() >= BULK_BYTES) {
      try {
        if (database == null) {
          database = DuckDb.open(workplace.limits());
        }
        Relation rows = ScanRelation.of(scan, database, progress);
        return ParquetCopy.toTable(database, rows, writer, progress);
      } catch (Declined e) {
        LOG.debug("Going row by row, since DuckDB has declined", e);
      }
    }
    try (RowReader rows = scan.rows()) {
      long all = bin.rows();
      AtomicLong count = new AtomicLong();
      return writer.addRows(
          Iterators.transform(
              rows,
              row -> {
                long done = count.incrementAndGet();
                progress.advance(done, (double) done / (Math.max(done, all) + 1));
                return row;
              }));
    }
  }

  private void closeDatabase() {
    if (database != null) {
      database.close();
      database = null;
    }
  }

  /** Shows the progress through each bin as a part of the whole. */
  private static final class Tally {
    private final Progress shown;
    private final long allBytes;
    private long bytes;
    private long rows;

    Tally(Progress shown, long allBytes) {
      this.shown = shown;
      this.allBytes = Math.max(1, allBytes);
    }

    Progress next(Bin bin) {
      long bytesBefore = bytes;
      long rowsBefore = rows;
      long size = bin.bytes();
      bytes += size;
      rows += bin.rows();
      return (done, share) ->
          shown.advance(rowsBefore + done, (bytesBefore + share * size) / allBytes);
    }
  }
}
