package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.formats.delta.kernel.Checkpoints;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.table.Failures;
import dev.tarn.storage.Location;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Reads one table's log through Kernel. */
sealed class DeltaLog permits CatalogLog {
  /**
   * An append loses one of these only to a change of the table itself, an overwrite to any commit.
   */
  private static final int MAX_ATTEMPTS = 20;

  private final LogFolder folder;
  private final KernelFileIO files;
  private final Engine engine;

  DeltaLog(LogFolder folder) {
    this.folder = folder;
    this.files = new KernelFileIO(folder.storage(), folder.table());
    this.engine = new KernelEngine(files);
  }

  /** Runs a call in which Kernel holds a table's protocol against the features that it knows. */
  static <T> T ifSupported(Supplier<T> call) {
    try {
      return call.get();
    } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
      throw new UnsupportedException(Failures.reason(e), e);
    }
  }

  LogFolder folder() {
    return folder;
  }

  Engine engine() {
    return engine;
  }

  /** The table's folder, as Kernel spells it. */
  String url() {
    return KernelFileIO.url(folder.table());
  }

  /** The file that Kernel means by a URL. */
  Location locate(String url) {
    return files.locate(url);
  }

  Snapshot latest() {
    return ifSupported(() -> TableManager.loadSnapshot(url()).build(engine));
  }

  Snapshot latest(Committer committer) {
    return ifSupported(
        () -> TableManager.loadSnapshot(url()).withCommitter(committer).build(engine));
  }

  Snapshot at(long version) {
    return at(
        version, LoggedMetadata.latestVersion(engine, url()), TableManager.loadSnapshot(url()));
  }

  Snapshot at(long version, long latest, SnapshotBuilder snapshots) {
    if (version < 0 || version > latest) {
      throw new InvalidArgumentException(
          "it has no version %s; the latest is %s".formatted(version, latest));
    }
    new ExpiredVersions(folder).requireKept(version, latest);
    try {
      return ifSupported(() -> snapshots.atVersion(version).build(engine));
    } catch (KernelException e) {
      if (version < latest && !folder.hasCommit(0)) {
        throw new InvalidArgumentException(
            "version %s has been cleaned out of its log; the latest is %s"
                .formatted(version, latest),
            e);
      }
      throw e;
    }
  }

  /** The commits that have not been cleaned out, newest first. */
  List<CommitFile> commits() throws IOException {
    return folder.commitVersions().stream()
        .map(version -> new CommitFile(version, folder.commit(version)))
        .toList();
  }

  /** Those of them whose versions no vacuum has expired. */
  final List<CommitFile> keptCommits() throws IOException {
    List<CommitFile> commits = commits();
    long oldest =
        commits.isEmpty() ? 0 : new ExpiredVersions(folder).oldestKept(commits.get(0).version());
    return commits.stream().filter(commit -> commit.version() >= oldest).toList();
  }

  /** The columns that the log must have to take rows that were made for {@code loaded}. */
  List<Column> expected(List<Column> loaded) {
    return loaded;
  }

  LogCommitter committer() {
    return new LogCommitter(folder);
  }

  /** How often a write tries to commit. */
  int maxAttempts() {
    return MAX_ATTEMPTS;
  }

  /** Does what follows a write's commit, which stands whether or not this works. */
  void finish(Commit commit, long version) {
    commit.runHooks();
  }

  /** Writes a checkpoint of a version, unless it has one. It cleans nothing out of the log. */
  void checkpoint(long version) throws IOException {
    Checkpoints.write(at(version), engine);
  }

  /** The latest description, even of a table whose rows Kernel could not read. */
  LoggedTable describe() throws IOException {
    try {
      return describe(LoggedMetadata.of(latest()));
    } catch (KernelException | UnsupportedException | IllegalArgumentException refusal) {
      // A snapshot is refused for features and types that do not change what the schema says.
      return describe(LoggedMetadata.latest(engine, url()).orElseThrow(() -> refusal));
    }
  }

  static LoggedTable describe(LoggedMetadata metadata) {
    List<Column> columns = SchemaReader.logical(metadata.schema());
    List<String> partitions =
        Partitioning.of(columns, metadata.partitionColumns()).partitions(columns).stream()
            .map(Column::name)
            .toList();
    Map<String, String> configuration = new HashMap<>(metadata.configuration());
    configuration.values().removeIf(Objects::isNull);
    return new LoggedTable(
        metadata.version(), columns, partitions, metadata.description(), configuration);
  }
}
