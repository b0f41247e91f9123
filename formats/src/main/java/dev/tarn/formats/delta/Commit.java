package dev.tarn.formats.delta;

import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.formats.delta.kernel.AlterAmendment;
import dev.tarn.formats.delta.kernel.CommitDescription;
import dev.tarn.formats.delta.kernel.KernelValues;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Removal;
import dev.tarn.storage.Location;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.data.Row;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.transaction.UpdateTableTransactionBuilder;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One try at adding a version to a log. */
final class Commit {
  static final String ENGINE_INFO = "Tarn";

  private static final Logger LOG = LoggerFactory.getLogger(Commit.class);

  private final DeltaLog log;
  private final Transaction transaction;
  private final LogCommitter committer;
  private final @Nullable String tableId;
  private final Failures.Work<List<Row>> removals;
  private WriteRules.Tracking tracking = WriteRules.Tracking.NONE;
  private List<PostCommitHook> hooks = List.of();

  private Commit(
      DeltaLog log,
      Transaction transaction,
      LogCommitter committer,
      @Nullable String tableId,
      Failures.Work<List<Row>> removals) {
    this.log = log;
    this.transaction = transaction;
    this.committer = committer;
    this.tableId = tableId;
    this.removals = removals;
  }

  /** A commit that starts a log, or that changes no rows. */
  static Commit of(DeltaLog log, Transaction transaction, LogCommitter committer) {
    return new Commit(log, transaction, committer, null, List::of);
  }

  /** A commit of actions that its maker has worked out. */
  static Commit of(
      DeltaLog log, Transaction transaction, LogCommitter committer, List<Row> actions) {
    return new Commit(log, transaction, committer, null, () -> actions);
  }

  /** A write on top of the latest version of a table. */
  static Commit onLatest(DeltaLog log, Removal removal, @Nullable NewColumns columns) {
    LogCommitter committer = log.committer();
    Snapshot snapshot = log.latest(committer);
    WriteRules.refuseUnenforceable(snapshot);
    boolean replaces = !removal.equals(Removal.NOTHING);
    UpdateTableTransactionBuilder builder =
        snapshot.buildUpdateTableTransaction(ENGINE_INFO, Operation.WRITE);
    if (!removal.isEmpty()) {
      WriteRules.requireReplaceable(snapshot);
    }
    if (columns != null) {
      committer.amendWith(columns.after(snapshot));
    }
    if (replaces) {
      // Kernel would pass an append that came first, and leave its rows in the table.
      builder.withMaxRetries(0);
    }
    Commit commit =
        new Commit(
            log,
            DeltaLog.ifSupported(() -> builder.build(log.engine())),
            committer,
            LoggedMetadata.of(snapshot).id(),
            () -> replaces ? removals(log, snapshot, removal) : List.of());
    commit.tracking = WriteRules.Tracking.of(snapshot);
    return commit;
  }

  private static List<Row> removals(DeltaLog log, Snapshot latest, Removal removal)
      throws IOException {
    if (removal.equals(Removal.EVERYTHING)) {
      return LiveFile.removals(latest, log.engine(), path -> true);
    }
    Removal.Files files = (Removal.Files) removal;
    files.requireUnchangedIn(new DeltaVersion(log, latest, false));
    Set<Location> removed = files.locations();
    return LiveFile.removals(
        latest, log.engine(), path -> removed.contains(log.folder().dataFile(path)));
  }

  /** The id of the table that this adds to, if it was made {@link #onLatest}. */
  @Nullable String tableId() {
    return tableId;
  }

  long baseVersion() {
    return transaction.getReadTableVersion();
  }

  void describeAs(CommitDescription description) {
    committer.describeAs(description);
  }

  void signAs(@Nullable String user) {
    committer.signAs(user);
  }

  WritePlan plan() {
    return WritePlan.of(
        transaction, log.engine(), committer.alteration().map(AlterAmendment::edit).orElse(null));
  }

  WriteRules.Tracking tracking() {
    return tracking;
  }

  /**
   * Commits. An append passes other appends that come first.
   *
   * @param changes the files for the change data feed
   * @return the new version, or empty if nothing was committed because of another writer
   * @throws OutcomeUnknownException if it failed once the commit may have been visible. Any other
   *     failure has committed nothing.
   */
  Optional<Long> attempt(List<LiveFile> added, List<LiveFile> changes) throws IOException {
    List<Row> actions = new ArrayList<>(added.stream().map(file -> file.addition(true)).toList());
    if (tracking.changeFeed()) {
      // Kernel writes no change files, and so lets no commit of such a table both add and remove.
      committer.append(
          Stream.concat(removals.run().stream(), changes.stream().map(LiveFile::asChanges))
              .toList());
    } else {
      actions.addAll(removals.run());
    }
    try {
      TransactionCommitResult result =
          transaction.commit(
              log.engine(), CloseableIterable.inMemoryIterable(KernelValues.iterator(actions)));
      // Kernel's checksum of an amended commit would hold the metadata, protocol or files from
      // before,
      // and readers trust a checksum over the log.
      hooks =
          result.getPostCommitHooks().stream()
              .filter(
                  hook ->
                      !committer.amends()
                          || hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT)
              .toList();
      return Optional.of(result.getVersion());
    } catch (ConcurrentWriteException | MaxCommitRetryLimitReachedException e) {
      return Optional.empty();
    } catch (RuntimeException e) {
      if (committer.landed().isPresent()) {
        // Kernel reads the log again after a commit, which stands whether or not that works.
        return committer.landed();
      }
      if (mayHaveLanded()) {
        throw new OutcomeUnknownException(
            "the commit may or may not have been made (%s); its files are kept, so look at its history before trying again"
                .formatted(Failures.reason(e)),
            e);
      }
      throw e;
    }
  }

  boolean mayHaveLanded() {
    return committer.mayHaveLanded();
  }

  boolean isCheckpointDue() {
    return hooks.stream()
        .anyMatch(hook -> hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT);
  }

  /** Writes the checkpoint and checksum that are due. The commit stands without them. */
  void runHooks() {
    for (PostCommitHook hook : hooks) {
      try {
        hook.threadSafeInvoke(log.engine());
      } catch (IOException | RuntimeException | LinkageError e) {
        LOG.warn("Could not write the {} of {}", hook.getType(), log.url(), e);
      }
    }
  }
}
