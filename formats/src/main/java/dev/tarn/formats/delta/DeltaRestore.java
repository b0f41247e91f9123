package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.formats.delta.kernel.CommitDescription;
import dev.tarn.formats.delta.kernel.DeletionVector;
import dev.tarn.formats.delta.kernel.ExtraActions;
import dev.tarn.formats.delta.kernel.FileDifference;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Restore;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A commit that adds the files which only an earlier version has, and removes those it lacks. */
final class DeltaRestore implements Restore {
  private final DeltaLog log;
  private final LogCommitter committer;
  private final long target;
  private final Snapshot latest;
  private final FileDifference files;
  private final List<String> droppedColumns;

  DeltaRestore(DeltaLog log, Snapshot target) throws IOException {
    this.log = log;
    this.committer = log.committer();
    this.target = target.getVersion();
    this.latest = log.latest(committer);
    // Asked after the base is fixed, so that a vacuum has either said so or is yet to commit.
    new ExpiredVersions(log.folder()).requireKept(this.target, latest.getVersion());
    this.files = FileDifference.between(latest, target, log.engine());
    if (!files.removals().isEmpty() && isOn("delta.appendOnly")) {
      throw new InvalidArgumentException(
          "it is append-only; remove the property delta.appendOnly to take rows out of it");
    }
    this.droppedColumns = files.added().isEmpty() ? List.of() : MetadataDrift.check(target, latest);
    for (LiveFile file : files.added()) {
      requireUsable(file);
    }
  }

  @Override
  public long target() {
    return target;
  }

  @Override
  public long base() {
    return latest.getVersion();
  }

  @Override
  public List<String> droppedColumns() {
    return droppedColumns;
  }

  @Override
  public long commit(String user) throws IOException {
    List<Row> actions = new ArrayList<>(files.additions());
    if (isOn("delta.enableChangeDataFeed")) {
      // Kernel wants change files here, but readers of the feed work a restore out from its
      // actions.
      committer.amendWith(new ExtraActions(files.removals()));
    } else {
      actions.addAll(files.removals());
    }
    Transaction transaction =
        DeltaLog.ifSupported(
            () ->
                latest
                    .buildUpdateTableTransaction(
                        Commit.ENGINE_INFO, io.delta.kernel.Operation.WRITE)
                    .withMaxRetries(0)
                    .build(log.engine()));
    Commit commit = Commit.of(log, transaction, committer, actions);
    commit.describeAs(
        new CommitDescription(
            Operation.RESTORE.name(),
            user,
            Map.of("version", Long.toString(target), RESTORED_VERSION, Long.toString(target)),
            Map.of(
                "numRestoredFiles", Integer.toString(files.additions().size()),
                "numRemovedFiles", Integer.toString(files.removals().size()))));
    // A commit in the place of one that has been cleaned out of the log would never be seen.
    if (log.latest().getVersion() != base()) {
      throw Restore.overtaken();
    }
    long version = commit.attempt(List.of(), List.of()).orElseThrow(Restore::overtaken);
    log.finish(commit, version);
    return version;
  }

  @Override
  public boolean bypassedCatalog() {
    return !(log instanceof CatalogLog);
  }

  private void requireUsable(LiveFile file) throws IOException {
    Restore.requireFile(log.folder().storage(), log.folder().dataFile(file.path()), target);
    DeletionVector vector = file.deletionVector();
    if (vector == null) {
      return;
    }
    if (!isOn("delta.enableDeletionVectors")) {
      throw Restore.unfit(target, "its deletion vectors have been switched off");
    }
    Optional<String> url = vector.url(log.url());
    if (url.isPresent()) {
      Restore.requireFile(log.folder().storage(), log.locate(url.get()), target);
    }
  }

  private boolean isOn(String property) {
    return Boolean.parseBoolean(latest.getTableProperties().get(property));
  }
}
