package dev.tarn.formats.paimon;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.rows.Failures;
import dev.tarn.formats.rows.Write;
import dev.tarn.formats.storage.DurableFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.index.BucketAssigner;
import org.apache.paimon.index.HashBucketAssigner;
import org.apache.paimon.index.SimpleHashBucketAssigner;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.RowPartitionKeyExtractor;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.utils.IOUtils;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way into one snapshot. In a table with a primary key, a row replaces the one that
 * has its key.
 */
final class PaimonWrite implements Write {
  private static final long MAX_BUFFER = 256 << 20;

  /** Tells this write's snapshot from others. */
  private final String user = "tarn-" + UUID.randomUUID();

  private final TableFolder folder;
  private final Mode mode;
  private final List<Column> columns;
  private final FileStoreTable table;
  private final Function<Row, InternalRow> encoder;
  private final @Nullable Long base;
  private final @Nullable ToIntFunction<InternalRow> buckets;
  private final IOManager spills;
  private final TableWriteImpl<?> writer;

  PaimonWrite(TableFolder folder, List<Column> loaded, Mode mode) {
    this.folder = folder;
    this.mode = mode;
    TableSchema schema = folder.schema();
    this.columns = loaded;
    requireColumns(schema);
    // Paimon would take this refusal of its commit for a passing fault, and try for a long time.
    DurableFiles.requireExclusiveWrites(
        folder.places().path(folder.location().resolve("snapshot/LATEST")));
    this.table = folder.table(schema, options(schema));
    this.encoder = PaimonValues.encoder(table.rowType());
    this.base = folder.snapshots().latestSnapshotId();
    this.buckets = buckets();
    this.spills = PaimonScan.spills();
    this.writer =
        table.newWrite(user).withIgnorePreviousFiles(mode == Mode.OVERWRITE).withIOManager(spills);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public void add(Row row) throws IOException {
    InternalRow encoded = encoder.apply(row);
    call(
        () ->
            buckets == null
                ? writer.writeAndReturn(encoded)
                : writer.writeAndReturn(encoded, buckets.applyAsInt(encoded)));
  }

  @Override
  public long commit() throws IOException {
    List<CommitMessage> files = call(writer::prepareCommit);
    TableCommitImpl commit =
        table
            .newCommit(user)
            .ignoreEmptyCommit(true)
            .withOverwrite(mode == Mode.OVERWRITE ? Map.of() : null);
    try {
      requireUndisturbed();
    } catch (ConflictException e) {
      commit.abort(files);
      IOUtils.closeQuietly(commit);
      throw e;
    }
    try {
      commit.commit(files);
    } catch (RuntimeException e) {
      // What follows a snapshot, such as the expiry of old ones, may fail with the rows committed.
      return landed().orElseThrow(() -> failure(e));
    } finally {
      IOUtils.closeQuietly(commit);
    }
    return landed().orElse(base == null ? -1 : base);
  }

  @Override
  public void close() {
    IOUtils.closeAllQuietly(List.of(writer, spills));
  }

  private Optional<Long> landed() {
    try {
      return ours();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /** Only finding the snapshot settles anything: a request that is late may still arrive. */
  private RuntimeException failure(RuntimeException e) {
    // When its tries run out, Paimon speaks of conflicts whatever the cause.
    boolean exhausted = String.valueOf(e.getMessage()).startsWith("Commit failed after");
    Throwable cause = exhausted && e.getCause() != null ? e.getCause() : e;
    if (folder.io() instanceof ObjectFileIO objects && objects.mayHaveCommitted()) {
      return new OutcomeUnknownException(
          "the commit may or may not have been made (%s); its files are kept, so look at its history before trying again"
              .formatted(Failures.reason(cause)),
          e);
    }
    return String.valueOf(cause.getMessage()).contains("conflict")
        ? new ConflictException("another writer changed the same files first", e)
        : e;
  }

  private Optional<Long> ours() {
    SnapshotManager snapshots = folder.snapshots();
    Long latest = snapshots.latestSnapshotId();
    for (long id = latest == null ? 0 : latest;
        id > (base == null ? 0 : base) && snapshots.snapshotExists(id);
        id--) {
      if (snapshots.snapshot(id).commitUser().equals(user)) {
        return Optional.of(id);
      }
    }
    return Optional.empty();
  }

  /** Two writers that choose buckets at once could put one key in two of them. */
  private void requireUndisturbed() {
    requireColumns(folder.schema());
    if (buckets != null
        && mode == Mode.APPEND
        && !Objects.equals(base, folder.snapshots().latestSnapshotId())) {
      throw new ConflictException(
          "another writer committed meanwhile, and a table with dynamic buckets takes one writer at a time. Try again, or use a table with a fixed 'bucket'");
    }
  }

  private void requireColumns(TableSchema schema) {
    if (!PaimonSchemas.describe(schema.toSchema(), folder.location()).columns().equals(columns)) {
      throw new ConflictException("its columns have changed since it was loaded");
    }
  }

  /** How a row's bucket is chosen, where Paimon leaves that to the engine. */
  private @Nullable ToIntFunction<InternalRow> buckets() {
    return switch (table.bucketMode()) {
      case HASH_FIXED, BUCKET_UNAWARE -> null;
      case HASH_DYNAMIC -> {
        CoreOptions options = table.coreOptions();
        BucketAssigner assigner =
            mode == Mode.OVERWRITE
                ? new SimpleHashBucketAssigner(
                    1, 0, options.dynamicBucketTargetRowNum(), options.dynamicBucketMaxBuckets())
                : new HashBucketAssigner(
                    table.snapshotManager(),
                    user,
                    table.store().newIndexFileHandler(),
                    1,
                    1,
                    0,
                    options.dynamicBucketTargetRowNum(),
                    options.dynamicBucketMaxBuckets());
        RowPartitionKeyExtractor keys = new RowPartitionKeyExtractor(table.schema());
        yield row -> assigner.assign(keys.partition(row), keys.trimmedPrimaryKey(row).hashCode());
      }
      case KEY_DYNAMIC ->
          throw new UnsupportedException(
              "its primary key leaves out a partition column, and such upserts need Flink or Spark");
      case POSTPONE_MODE ->
          throw new UnsupportedException(
              "its buckets are postponed, so rows would not show until Flink or Spark compacts it");
    };
  }

  private static Map<String, String> options(TableSchema schema) {
    Map<String, String> options = new HashMap<>(schema.options());
    options.put(CoreOptions.DYNAMIC_PARTITION_OVERWRITE.key(), "false");
    options.put(CoreOptions.WRITE_BUFFER_SPILLABLE.key(), "true");
    options.put(
        CoreOptions.WRITE_BUFFER_SIZE.key(),
        Math.min(MAX_BUFFER, Runtime.getRuntime().maxMemory() / 4) + " b");
    return options;
  }

  /** Paimon's writers declare any exception. */
  private static <T> T call(Callable<T> work) throws IOException {
    try {
      return work.call();
    } catch (IOException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
