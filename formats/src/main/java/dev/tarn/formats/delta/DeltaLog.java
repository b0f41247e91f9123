package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Failures;
import dev.tarn.storage.Location;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.snapshot.SnapshotManager;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads one table's log through Kernel. */
sealed class DeltaLog permits CatalogLog {
  /**
   * An append loses one of these only to a change of the table itself, an overwrite to any commit.
   */
  private static final int MAX_ATTEMPTS = 20;

  private static final StructType METADATA_ONLY =
      new StructType().add("metaData", Metadata.FULL_SCHEMA);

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
    return at(version, segment().getVersion(), TableManager.loadSnapshot(url()));
  }

  Snapshot at(long version, long latest, SnapshotBuilder snapshots) {
    if (version < 0 || version > latest) {
      throw new InvalidArgumentException(
          "it has no version %s; the latest is %s".formatted(version, latest));
    }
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

  List<Version> history() throws IOException {
    return History.of(folder);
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

  /** The latest description, even of a table whose rows Kernel could not read. */
  LoggedTable describe() throws IOException {
    try {
      Snapshot snapshot = latest();
      return describe(snapshot.getVersion(), snapshot.getMetadata());
    } catch (KernelException | UnsupportedException | IllegalArgumentException refusal) {
      // A snapshot is refused for features and types that do not change what the schema says.
      LogSegment segment = segment();
      return describe(segment.getVersion(), newestMetadata(segment).orElseThrow(() -> refusal));
    }
  }

  private LogSegment segment() {
    return new SnapshotManager(new io.delta.kernel.internal.fs.Path(url()))
        .getLogSegmentForVersion(engine, Optional.empty());
  }

  private Optional<Metadata> newestMetadata(LogSegment segment) throws IOException {
    try (ActionsIterator batches =
        new ActionsIterator(
            engine, segment.allLogFilesReversed(), METADATA_ONLY, Optional.empty())) {
      while (batches.hasNext()) {
        ColumnVector actions = batches.next().getColumnarBatch().getColumnVector(0);
        for (int i = 0; i < actions.getSize(); i++) {
          if (!actions.isNullAt(i)) {
            return Optional.of(Metadata.fromColumnVector(actions, i));
          }
        }
      }
      return Optional.empty();
    }
  }

  static LoggedTable describe(long version, Metadata metadata) {
    List<Column> columns = SchemaReader.logical(metadata.getSchemaString());
    List<String> partitions =
        Partitioning.of(columns, VectorUtils.toJavaList(metadata.getPartitionColumns()))
            .partitions(columns)
            .stream()
            .map(Column::name)
            .toList();
    Map<String, String> configuration = new HashMap<>(metadata.getConfiguration());
    configuration.values().removeIf(Objects::isNull);
    return new LoggedTable(
        version, columns, partitions, metadata.getDescription().orElse(null), configuration);
  }
}
