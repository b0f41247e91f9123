package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableWrite;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.index.BucketAssigner;
import org.apache.paimon.index.HashBucketAssigner;
import org.apache.paimon.index.SimpleHashBucketAssigner;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataFilePathFactory;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.sink.RowPartitionKeyExtractor;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.utils.IOUtils;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/** Rows written to files on top of the table as it is now, and the commit of those files. */
final class WriteAttempt implements AutoCloseable {
  private static final long MAX_BUFFER = 256 << 20;
  private static final int MAX_COMPACTIONS = 8;

  /** Tells this attempt's snapshots from others. */
  private final String user = "tarn-" + UUID.randomUUID();

  private final TableFolder folder;
  private final WriteSchema schemas;
  private final TableSchema schema;
  private final boolean overwrites;
  private final @Nullable RemovedFiles removed;
  private final IOManager spills;
  private final @Nullable CatalogCommit catalog;
  private final GuardedCommit guarded;
  private final FileStoreTable table;
  private final long base;
  private final @Nullable ToIntFunction<InternalRow> buckets;
  private final TableWriteImpl<?> writer;
  private final List<Snapshot> tried = new ArrayList<>();
  private boolean overtaken;

  /** A null {@code catalog} commits straight to the folder. */
  WriteAttempt(
      TableFolder folder,
      WriteSchema schemas,
      Removal removal,
      IOManager spills,
      @Nullable CatalogCommit catalog) {
    this.folder = folder;
    this.schemas = schemas;
    this.schema = schemas.after();
    this.overwrites = removal.equals(Removal.EVERYTHING);
    this.removed =
        removal instanceof Removal.Files files
            ? new RemovedFiles(folder, schemas.before(), files)
            : null;
    this.spills = spills;
    this.catalog = catalog;
    this.guarded = new GuardedCommit(this::guard, catalog);
    this.table =
        folder.table(removed == null ? schema : schemas.keepingNulls(), options(schema), guarded);
    Long latest = folder.snapshots().latestSnapshotId();
    this.base = latest == null ? 0 : latest;
    this.buckets = buckets();
    this.writer = table.newWrite(user).withIgnorePreviousFiles(overwrites).withIOManager(spills);
  }

  FileStoreTable table() {
    return table;
  }

  /** Present if the commit takes out some of the rows. */
  Optional<RemovedFiles> removed() {
    return Optional.ofNullable(removed);
  }

  void add(InternalRow row) throws IOException {
    call(
        () ->
            buckets == null
                ? writer.writeAndReturn(row)
                : writer.writeAndReturn(row, buckets.applyAsInt(row)));
  }

  /**
   * Commits its files and those that were {@code added}, and gives the table's version. If another
   * writer has overtaken this one, so that the rows must be written again to take effect, it
   * deletes the files and gives nothing.
   */
  OptionalLong commit(CommitLabel label, List<CommitMessage> added) throws IOException {
    List<CommitMessage> files = new ArrayList<>(added);
    if (removed != null) {
      removed.requireUnchangedIn(
          requireNonNullElse(folder.snapshots().latestSnapshotId(), 0L), folder.schema());
      files.addAll(schema.primaryKeys().isEmpty() ? removed.messages(table) : List.of());
    }
    List<CommitMessage> written = call(writer::prepareCommit);
    requirePresent(written);
    files.addAll(written);
    TableCommitImpl commit =
        table.newCommit(user).ignoreEmptyCommit(true).withOverwrite(overwrites ? Map.of() : null);
    try {
      commitSchema();
      guarded.run(() -> CommitLabels.commit(commit, label, files));
    } catch (RuntimeException | GuardedCommit.Refusal e) {
      // What follows a snapshot, such as the expiry of old ones, may fail with the rows committed.
      if (landed().isEmpty()) {
        RuntimeException failure = CommitFailures.explain(e, folder, catalog);
        boolean again = overtaken || CommitFailures.isConflict(e);
        if (!(failure instanceof OutcomeUnknownException)
            && (again || e instanceof GuardedCommit.Refusal)) {
          UncommittedFiles.delete(table, files);
          tried.forEach(snapshot -> UncommittedFiles.deleteManifests(table, snapshot));
          if (again) {
            return OptionalLong.empty();
          }
        }
        throw failure;
      }
      if (CommitFailures.isConflict(e) && table.coreOptions().needLookup()) {
        compact(label, files);
      }
    } finally {
      IOUtils.closeQuietly(commit);
    }
    return OptionalLong.of(landed().orElse(base == 0 ? -1 : base));
  }

  boolean bypassedCatalog() {
    return catalog == null && !tried.isEmpty();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(writer);
  }

  private void requirePresent(List<CommitMessage> written) throws IOException {
    for (CommitMessage message : written) {
      DataFilePathFactory bucket =
          table
              .store()
              .pathFactory()
              .createDataFilePathFactory(message.partition(), message.bucket());
      for (DataFileMeta file : ((CommitMessageImpl) message).newFilesIncrement().newFiles()) {
        TableWrite.requireFile(
            folder.storage(), Location.parseLiteral(bucket.toPath(file).toString()));
      }
    }
  }

  private void commitSchema() {
    try {
      schemas.commit();
    } catch (TarnException e) {
      throw new GuardedCommit.Refusal(e);
    }
  }

  private void guard(Snapshot snapshot) {
    tried.add(snapshot);
    if (snapshot.commitKind() == Snapshot.CommitKind.COMPACT) {
      return;
    }
    Replacement.settle(folder);
    TableSchema current = folder.schema();
    if (!current.fields().equals(schema.fields())
        || !current.primaryKeys().equals(schema.primaryKeys())) {
      throw new GuardedCommit.Refusal(WriteSchema.columnsChanged());
    }
    if (removed != null) {
      try {
        PaimonFailures.run(() -> removed.requireUnchangedIn(snapshot.id() - 1, current));
      } catch (ConflictException | UnsupportedException e) {
        throw new GuardedCommit.Refusal(e);
      }
    }
    overtaken = isOvertaken(snapshot);
    if (overtaken) {
      throw new GuardedCommit.Refusal(new ConflictException("another writer committed first"));
    }
  }

  private boolean isOvertaken(Snapshot snapshot) {
    if (overwrites || schema.primaryKeys().isEmpty() || snapshot.id() == base + 1) {
      return false;
    }
    // Two writers that choose buckets at once could put one key in two of them.
    return buckets != null
        || !PaimonFailures.explained(
            () ->
                new UpsertOrder(table, Long.MAX_VALUE)
                    .holds(snapshot, LateRows.added(table, snapshot)));
  }

  /** With deletion vectors, rows show only after the compaction that another writer has spoiled. */
  private void compact(CommitLabel label, List<CommitMessage> written) {
    for (int round = 0; round < MAX_COMPACTIONS; round++) {
      try (TableWriteImpl<?> compactor = table.newWrite(user).withIOManager(spills);
          TableCommitImpl commit = table.newCommit(user).ignoreEmptyCommit(true)) {
        for (CommitMessage files : written) {
          compactor.compact(files.partition(), files.bucket(), false);
        }
        List<CommitMessage> compacted = compactor.prepareCommit();
        guarded.run(() -> CommitLabels.commit(commit, label, compacted));
        return;
      } catch (Exception | GuardedCommit.Refusal e) {
        // The rows are committed, so no failure may have the caller write them again. Any later
        // write compacts them too.
        if (!CommitFailures.isConflict(e)) {
          return;
        }
      }
    }
  }

  private Optional<Long> landed() {
    try {
      return ours();
    } catch (RuntimeException e) {
      throw CommitFailures.explain(e, folder, catalog);
    }
  }

  /** The snapshot that holds the rows, which orders this write among others. */
  private Optional<Long> ours() {
    SnapshotManager snapshots = folder.snapshots();
    Long latest = snapshots.latestSnapshotId();
    Long found = null;
    for (long id = latest == null ? 0 : latest; id > base && snapshots.snapshotExists(id); id--) {
      if (snapshots.snapshot(id).commitUser().equals(user)) {
        // Its compaction counts as part of it, unless another's snapshot lies between them.
        found = found == null || found != id + 1 ? id : found;
      }
    }
    return Optional.ofNullable(found);
  }

  /** How a row's bucket is chosen, where Paimon leaves that to the engine. */
  private @Nullable ToIntFunction<InternalRow> buckets() {
    return switch (table.bucketMode()) {
      case HASH_FIXED, BUCKET_UNAWARE -> null;
      case HASH_DYNAMIC -> {
        CoreOptions options = table.coreOptions();
        BucketAssigner assigner =
            overwrites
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

  private Map<String, String> options(TableSchema schema) {
    Map<String, String> options = new HashMap<>(schema.options());
    options.put(CoreOptions.DYNAMIC_PARTITION_OVERWRITE.key(), "false");
    if (removed != null && schema.primaryKeys().isEmpty()) {
      // A compaction would carry the rows of the removed files into new ones.
      options.put(CoreOptions.WRITE_ONLY.key(), "true");
    }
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
