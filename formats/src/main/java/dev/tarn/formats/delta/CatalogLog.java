package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.formats.delta.kernel.KernelCommits;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.table.Failures;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.json.delta.DeltaColumns;
import dev.tarn.json.delta.DeltaRequest;
import dev.tarn.json.delta.RatifiedCommit;
import dev.tarn.storage.Location;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The log of a catalog-managed table. The catalog says where it ends, and which staged files hold
 * the commits that its folder still lacks.
 */
final class CatalogLog extends DeltaLog {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogLog.class);

  /** An append loses a try to any other commit, so busy tables take many. */
  private static final int MAX_ATTEMPTS = 200;

  private final TableInfo table;
  private final Commits commits;

  CatalogLog(LogFolder folder, TableInfo table, Commits commits) {
    super(folder);
    this.table = table;
    this.commits = commits;
  }

  @Override
  Snapshot latest() {
    return ifSupported(() -> snapshots(tail()).build(engine()));
  }

  @Override
  Snapshot latest(Committer committer) {
    return ifSupported(() -> snapshots(tail()).withCommitter(committer).build(engine()));
  }

  @Override
  Snapshot at(long version) {
    CommitTail tail = tail();
    return at(version, tail.latest(), snapshots(tail));
  }

  @Override
  List<CommitFile> commits() throws IOException {
    CommitTail tail = tail();
    List<CommitFile> files = new ArrayList<>();
    for (RatifiedCommit commit : tail.unpublished()) {
      files.add(0, new CommitFile(commit.version(), staged(commit)));
    }
    long published = tail.latest() - files.size();
    super.commits().stream().filter(file -> file.version() <= published).forEach(files::add);
    return files;
  }

  @Override
  List<Column> expected(List<Column> loaded) {
    Fields document = document();
    Snapshot snapshot = ifSupported(() -> snapshots(tailIn(document)).build(engine()));
    List<Column> logged = SchemaReader.logical(LoggedMetadata.of(snapshot).schema());
    if (DeclaredColumns.agree(loaded, logged)) {
      return logged;
    }
    if (!DeclaredColumns.agree(
        DeltaColumns.read(document.object("metadata").object("columns")), logged)) {
      throw new InvalidArgumentException(
          "its log has the columns %s, of which its writer did not tell the catalog; report them with set-columns in Unity's Delta API"
              .formatted(logged));
    }
    return loaded;
  }

  @Override
  LogCommitter committer() {
    return new StagingCommitter(this);
  }

  @Override
  int maxAttempts() {
    return MAX_ATTEMPTS;
  }

  /**
   * Kernel's hooks load a table by its path, and a checkpoint may only follow what is published.
   */
  @Override
  void finish(Commit commit, long version) {
    try {
      publish(tail());
      if (commit.isCheckpointDue()) {
        super.checkpoint(version);
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "Version {} of {} is committed, but not yet published or checkpointed: {}",
          version,
          table.name().display(),
          Failures.reason(e));
    }
  }

  @Override
  void checkpoint(long version) throws IOException {
    publish(tail());
    super.checkpoint(version);
  }

  /** Copies commits into the log's folder, whoever made them, and then tells the catalog. */
  void publish(CommitTail tail) throws IOException {
    for (RatifiedCommit commit : tail.unpublished()) {
      Location staged = staged(commit);
      Location published = folder().commit(commit.version());
      try {
        engine()
            .getFileSystemClient()
            .copyFileAtomically(KernelFileIO.url(staged), KernelFileIO.url(published), false);
      } catch (FileAlreadyExistsException e) {
        if (!folder().areSame(staged, published)) {
          throw new StorageException(
              "%s is not the commit that the catalog accepted, %s; move it away"
                  .formatted(published.display(), staged.display()),
              e);
        }
      }
    }
    if (!tail.unpublished().isEmpty()) {
      update(
          List.of(
              Json.object()
                  .put("action", "set-latest-backfilled-version")
                  .put("latest-published-version", tail.latest())));
    }
  }

  CommitTail tail() {
    return tailIn(document());
  }

  private Fields document() {
    return Fields.of(
        Json.parse(commits.load(table.name()).text().getBytes(UTF_8), "The table's document"), "");
  }

  private CommitTail tailIn(Fields document) {
    return CommitTail.in(document)
        .filter(tail -> document.object("metadata").text("location").equals(table.location()))
        .orElseThrow(
            () -> new ConflictException("it was replaced since it was loaded; load it again"));
  }

  TableInfo table() {
    return table;
  }

  void update(List<ObjectNode> actions) {
    ObjectNode body = Json.object();
    body.putArray("requirements")
        .addObject()
        .put("type", "assert-table-uuid")
        .put("uuid", table.id().toString());
    body.putArray("updates").addAll(actions);
    commits.commit(table.name(), new DeltaRequest.V1(Fields.of(body, "")).text());
  }

  private SnapshotBuilder snapshots(CommitTail tail) {
    return snapshots(folder(), tail);
  }

  static SnapshotBuilder snapshots(LogFolder folder, CommitTail tail) {
    List<FileStatus> staged =
        tail.unpublished().stream()
            .map(
                commit ->
                    FileStatus.of(
                        KernelFileIO.url(folder.staged(commit.fileName())),
                        commit.fileSize(),
                        commit.fileModified()))
            .toList();
    return KernelCommits.withRatified(
            TableManager.loadSnapshot(KernelFileIO.url(folder.table())), staged)
        .withMaxCatalogVersion(tail.latest());
  }

  private Location staged(RatifiedCommit commit) {
    return folder().staged(commit.fileName());
  }
}
