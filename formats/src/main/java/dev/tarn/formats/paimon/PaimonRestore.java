package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Restore;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.utils.IOUtils;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot with the files of an earlier one, each at its level and with its sequence numbers, so
 * that keys merge as they did.
 */
final class PaimonRestore implements Restore {
  /** The most that a server copies for a caller. */
  private static final long SERVER_BYTES = 512L << 20;

  private final String committer = "tarn-" + UUID.randomUUID();
  private final TableFolder folder;
  private final @Nullable CatalogCommit catalog;
  private final TableSchema schema;
  private final GuardedCommit guarded;
  private final FileStoreTable table;
  private final Snapshot target;
  private final Snapshot base;
  private final RestoredFiles files;
  private final List<String> droppedColumns;

  /** A null {@code catalog} commits straight to the folder. */
  PaimonRestore(
      TableFolder folder, Snapshot target, @Nullable CatalogCommit catalog, boolean onServer)
      throws IOException {
    this.folder = folder;
    this.catalog = catalog;
    this.target = target;
    this.base = requireNonNull(folder.snapshots().latestSnapshot());
    this.schema = folder.schema();
    this.guarded = new GuardedCommit(this::guard, catalog);
    this.table = onServer ? folder.table(guarded) : folder.table(schema, schema.options(), guarded);
    requireSupported();
    this.files = new RestoredFiles(table, base, target);
    this.droppedColumns =
        files.mayBringRowsBack() ? SchemaDrift.check(folder, target, base.id(), schema) : List.of();
    if (files.requirePresent(folder, target.id()) > SERVER_BYTES && onServer) {
      throw new UnsupportedException(
          "more than %s MiB of its files would have to be copied, which the server leaves to 'tarn table restore'"
              .formatted(SERVER_BYTES >> 20));
    }
  }

  @Override
  public long target() {
    return target.id();
  }

  @Override
  public long base() {
    return base.id();
  }

  @Override
  public List<String> droppedColumns() {
    return droppedColumns;
  }

  @Override
  public boolean bypassedCatalog() {
    return catalog == null;
  }

  @Override
  public long commit(String user) throws IOException {
    folder.requireExclusiveWrites();
    TableCommitImpl commit =
        table
            .newCommit(committer)
            .ignoreEmptyCommit(false)
            .withOperation(Snapshot.Operation.OVERWRITE);
    try {
      files.copy(folder);
      guarded.run(() -> commit.commit(committable(user)));
    } catch (IOException | RuntimeException | GuardedCommit.Refusal e) {
      // What follows a snapshot, such as the expiry of old ones, may fail with the rows restored.
      settle(e);
    } finally {
      IOUtils.closeQuietly(commit);
    }
    return base.id() + 1;
  }

  private ManifestCommittable committable(String user) {
    return new ManifestCommittable(
        BatchWriteBuilder.COMMIT_IDENTIFIER,
        null,
        files.messages(),
        new HashMap<>(
            Map.of(
                CommitLabel.OPERATION,
                Operation.RESTORE.name(),
                CommitLabel.USER,
                user,
                RESTORED_VERSION,
                Long.toString(target.id()))));
  }

  /** Returns if the snapshot is there in spite of a failure. */
  private void settle(Throwable failure) throws IOException {
    Optional<Snapshot> next = Optional.empty();
    try {
      SnapshotManager snapshots = folder.snapshots();
      next = Optional.of(base.id() + 1).filter(snapshots::snapshotExists).map(snapshots::snapshot);
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
    if (next.isPresent() && next.get().commitUser().equals(committer)) {
      return;
    }
    if (next.isEmpty()
        && (catalog != null ? catalog.mayHaveCommitted() : folder.io().mayHaveCommitted())) {
      throw new OutcomeUnknownException(
          "the commit may or may not have been made (%s); look at its history before trying again"
              .formatted(Failures.reason(failure)),
          failure);
    }
    files.discardCopies(folder);
    if (next.isPresent()) {
      throw Restore.overtaken();
    }
    if (failure instanceof IOException io) {
      throw io;
    }
    throw failure instanceof GuardedCommit.Refusal refusal
        ? refusal.reason()
        : (RuntimeException) failure;
  }

  private void guard(Snapshot snapshot) {
    // The expiry of partitions, which may follow, is a commit of the same writer.
    if (snapshot.properties() == null || !snapshot.properties().containsKey(RESTORED_VERSION)) {
      return;
    }
    Snapshot latest = folder.snapshots().latestSnapshot();
    if (snapshot.id() != base.id() + 1
        || !base.equals(latest)
        || Replacement.isPending(folder)
        || folder.schema().id() != schema.id()) {
      throw new GuardedCommit.Refusal(Restore.overtaken());
    }
  }

  private void requireSupported() {
    Optional<String> option =
        table.coreOptions().snapshotSequenceOrdering()
            ? Optional.of("sequence.snapshot-ordering")
            : PaimonVersion.assembling(schema);
    if (option.isPresent()) {
      throw new UnsupportedException(
          "it has the option %s, with which Tarn cannot bring files back; roll it back with Flink or Spark"
              .formatted(option.get()));
    }
    if (target.id() != base.id()
        && !schema.primaryKeys().isEmpty()
        && table.coreOptions().batchScanSkipLevel0()
        && RestoredFiles.dataFiles(table, target).stream().anyMatch(file -> file.level() == 0)) {
      throw new InvalidArgumentException(
          "the newest rows of version %s did not show until they were compacted; restore the COMPACT version after it, or an earlier one"
              .formatted(target.id()));
    }
  }
}
