package dev.tarn.formats.delta;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.delta.kernel.AlterAmendment;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.table.Failures;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.transaction.UpdateTableTransactionBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An alteration on its way into one version of a log. */
final class DeltaAlter implements Draft {
  private static final Logger LOG = LoggerFactory.getLogger(DeltaAlter.class);
  private static final int MAX_ATTEMPTS = 20;

  private final String attempt;
  private final DeltaLog log;
  private final TableState current;
  private final List<ColumnChange> changes;
  private final TableDefinition result;
  private final String id = UUID.randomUUID().toString();
  private final TableState planned;
  private Commit commit;
  private @Nullable String user;

  /**
   * Checks the changes against the log, and writes nothing.
   *
   * @param attempt as for {@link Failures#of}
   */
  DeltaAlter(
      String attempt,
      LogFolder folder,
      TableState current,
      List<ColumnChange> changes,
      TableDefinition result) {
    this.attempt = attempt;
    this.log = new DeltaLog(folder);
    this.current = current;
    this.changes = changes;
    this.result = result;
    this.commit = onLatest();
    this.planned =
        new TableState(
            result, new LogMarks(current.marks()).awaiting(id, commit.baseVersion()).marks());
  }

  @Override
  public TableState state() {
    return planned;
  }

  @Override
  public boolean commitsItself() {
    return true;
  }

  @Override
  public TableState writeAs(String user) {
    this.user = user;
    return write();
  }

  @Override
  public TableState write() {
    Failures.explain(attempt, this::commitPastOtherWriters);
    try {
      String stamp = log.folder().stamp().orElse("");
      return Descriptions.follow(planned, log.describe(), stamp);
    } catch (IOException | RuntimeException e) {
      // The change is made, and the planned state has the next load read the log.
      LOG.warn("Could not read {} after altering it", log.url(), e);
      return planned;
    }
  }

  @Override
  public void tidy(boolean managed) {
    commit.runHooks();
  }

  /** Each try checks anew, since an append may have given an empty table rows. */
  private long commitPastOtherWriters() throws IOException {
    for (int tries = 0; tries < MAX_ATTEMPTS; tries++) {
      commit.signAs(user);
      Optional<Long> version = commit.attempt(List.of(), List.of());
      if (version.isPresent()) {
        return version.get();
      }
      commit = onLatest();
    }
    throw new ConflictException("other writers kept changing it; try again");
  }

  private Commit onLatest() {
    LogCommitter committer = new LogCommitter(log.folder());
    Snapshot snapshot = log.latest(committer);
    LoggedTable logged = DeltaLog.describe(LoggedMetadata.of(snapshot));
    if (!Descriptions.follow(current, logged, "").definition().equals(current.definition())) {
      throw new ConflictException("another writer changed it first; load it again");
    }
    WriteRules.refuseUnenforceable(snapshot);
    NextMetadata next =
        new NextMetadata(snapshot, log.engine(), current.definition(), changes, result);
    committer.amendWith(new AlterAmendment(next.edit(), label()));
    try {
      UpdateTableTransactionBuilder builder =
          snapshot
              .buildUpdateTableTransaction(Commit.ENGINE_INFO, Operation.MANUAL_UPDATE)
              .withTablePropertiesAdded(next.propertiesToSet())
              .withMaxRetries(0);
      return Commit.of(log, DeltaLog.ifSupported(() -> builder.build(log.engine())), committer);
    } catch (KernelException | IllegalArgumentException e) {
      throw new InvalidArgumentException(Failures.reason(e), e);
    }
  }

  /** By its id, recovery finds this commit among those of other writers. */
  private AlterAmendment.Label label() {
    String columns =
        changes.stream()
            .map(change -> String.join(".", change.path()))
            .distinct()
            .collect(Collectors.joining(", "));
    return changes.isEmpty()
        ? new AlterAmendment.Label(id, "SET TBLPROPERTIES", Map.of())
        : new AlterAmendment.Label(id, "UPDATE SCHEMA", Map.of("columns", columns));
  }
}
