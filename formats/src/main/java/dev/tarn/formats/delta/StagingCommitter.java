package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InternalException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.formats.delta.kernel.AlterAmendment;
import dev.tarn.formats.delta.kernel.KernelCommits;
import dev.tarn.json.Json;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.json.delta.DeltaColumns;
import dev.tarn.json.delta.RatifiedCommit;
import io.delta.kernel.commit.CommitMetadata;
import io.delta.kernel.commit.CommitResponse;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits by writing a staged file, and asking the catalog to make it the table's next version. */
final class StagingCommitter extends LogCommitter {
  private static final Logger LOG = LoggerFactory.getLogger(StagingCommitter.class);
  private static final int MAX_SENDS = 3;
  private static final int MAX_PAUSE_MILLIS = 50;
  private static final String ROW_TRACKING = "delta.rowTracking";

  private final CatalogLog log;
  private boolean mayHaveLanded;

  StagingCommitter(CatalogLog log) {
    super(log.folder());
    this.log = log;
  }

  @Override
  public CommitResponse commit(
      Engine engine, CloseableIterator<Row> actions, CommitMetadata commit) {
    String url = commit.generateNewStagedCommitFilePath();
    try {
      CommitTail tail = log.tail();
      if (tail.latest() >= commit.getVersion()) {
        throw lost();
      }
      if (tail.unpublished().size() >= CommitTail.MAX_UNPUBLISHED) {
        log.publish(tail);
      }
      engine.getFileSystemClient().mkdirs(url.substring(0, url.lastIndexOf('/')));
      engine.getJsonHandler().writeJsonFileAtomically(url, completed(actions, commit), false);
      FileStatus file = engine.getFileSystemClient().getFileStatus(url);
      send(updates(commit, file));
      landedAs(commit.getVersion());
      return KernelCommits.ratified(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!mayHaveLanded) {
        discard(engine, url);
      }
    }
  }

  @Override
  boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  /** The catalog knows a commit that it already has, so one whose answer was lost is sent again. */
  private void send(List<ObjectNode> updates) {
    for (int sent = 1; ; sent++) {
      mayHaveLanded = true;
      try {
        log.update(updates);
        return;
      } catch (TarnException e) {
        boolean unknown = e instanceof OutcomeUnknownException || e instanceof InternalException;
        if (!unknown && sent == 1) {
          mayHaveLanded = false;
          throw e instanceof ConflictException ? lost() : e;
        }
        // A later refusal does not say what became of the first request.
        if (!unknown || sent == MAX_SENDS) {
          throw e;
        }
      }
    }
  }

  private List<ObjectNode> updates(CommitMetadata commit, FileStatus file) {
    RatifiedCommit staged =
        new RatifiedCommit(
            commit.getVersion(),
            KernelCommits.inCommitTimestamp(commit).orElseThrow(),
            file.getPath().substring(file.getPath().lastIndexOf('/') + 1),
            file.getSize(),
            file.getModificationTime());
    List<ObjectNode> updates = new ArrayList<>();
    updates.add(Json.object().put("action", "add-commit").set("commit", staged.json()));
    Optional<String> rowTracking = KernelCommits.domainMetadata(commit, ROW_TRACKING);
    // A client of the classic API need not have told the catalog of the table's features.
    if (rowTracking.isPresent()
        && log.table().properties().containsKey("delta.feature.rowTracking")) {
      JsonNode mark = Json.parse(rowTracking.get().getBytes(UTF_8), "The state of row tracking");
      updates.add(
          Json.object()
              .put("action", "set-domain-metadata")
              .set("updates", Json.object().set(ROW_TRACKING, mark)));
    }
    alteration().ifPresent(alter -> updates.addAll(updates(alter, commit)));
    return updates;
  }

  /** What has the catalog's description follow the log's, in the same step. */
  private List<ObjectNode> updates(AlterAmendment alter, CommitMetadata commit) {
    List<ObjectNode> updates = new ArrayList<>();
    updates.add(
        Json.object()
            .put("action", "set-columns")
            .set("columns", DeltaColumns.ofSchema(SchemaReader.parse(alter.edit().schema()))));
    if (!alter.edit().set().isEmpty()) {
      updates.add(
          Json.object()
              .put("action", "set-properties")
              .set("updates", Json.object(alter.edit().set())));
    }
    if (log.table().properties().containsKey("delta.feature.catalogManaged")) {
      alter
          .raisedProtocol(commit)
          .ifPresent(
              protocol ->
                  updates.add(
                      Json.object().put("action", "set-protocol").set("protocol", protocol)));
    }
    return updates;
  }

  /**
   * Kernel would look for the winner in the log's folder, where it need not be yet, so this goes
   * past its retries. The pause keeps rivals from meeting again.
   */
  private static RuntimeException lost() {
    LockSupport.parkNanos(
        TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextInt(MAX_PAUSE_MILLIS)));
    return new ConcurrentWriteException();
  }

  private static void discard(Engine engine, String url) {
    try {
      engine.getFileSystemClient().delete(url);
    } catch (IOException e) {
      LOG.warn("Could not delete the unused commit {}", url, e);
    }
  }
}
