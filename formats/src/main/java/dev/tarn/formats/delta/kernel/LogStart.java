package dev.tarn.formats.delta.kernel;

import dev.tarn.api.error.ConflictException;
import dev.tarn.storage.Location;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.checkpoints.CheckpointMetaData;
import io.delta.kernel.internal.checkpoints.Checkpointer;
import io.delta.kernel.internal.replay.CreateCheckpointIterator;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What cleaning a log needs of checkpoints. */
public final class LogStart {
  private static final StructType SIDECARS =
      new StructType().add("sidecar", new StructType().add("path", StringType.STRING));

  private LogStart() {}

  /**
   * Refuses a table with a feature that may give its files a meaning which Kernel does not know.
   */
  public static void requireWritable(Snapshot snapshot) {
    TableFeatures.validateKernelCanWriteToTable(
        snapshot.getProtocol(), snapshot.getMetadata(), snapshot.getPath());
  }

  /**
   * Sees to it that a version has a checkpoint, and that readers are sent to no earlier one. A new
   * one has no tombstones: they serve only earlier versions, and hold the values of deleted rows.
   */
  public static void moveTo(Snapshot snapshot, Engine engine) throws IOException {
    long version = snapshot.getVersion();
    List<FileStatus> parts = snapshot.getLogSegment().getCheckpoints();
    boolean exists =
        snapshot.getLogSegment().getCheckpointVersionOpt().equals(Optional.of(version));
    CreateCheckpointIterator actions =
        new CreateCheckpointIterator(engine, snapshot.getLogSegment(), Long.MAX_VALUE);
    try (actions) {
      if (exists) {
        // All that follows rests on it alone, so it must be readable.
        actions.forEachRemaining(batch -> {});
      } else {
        engine
            .getParquetHandler()
            .writeParquetFileAtomically(
                FileNames.checkpointFileSingular(snapshot.getLogPath(), version).toString(),
                actions);
      }
    } catch (FileAlreadyExistsException e) {
      throw new ConflictException("another writer has just checkpointed it; try again", e);
    }
    Checkpointer hint = new Checkpointer(snapshot.getLogPath());
    if (hint.readLastCheckpointFile(engine).filter(last -> last.version >= version).isEmpty()) {
      Optional<Long> count = Optional.of((long) parts.size()).filter(size -> exists && size > 1);
      hint.writeLastCheckpointFile(
          engine, new CheckpointMetaData(version, actions.getNumberOfAddActions(), count));
    }
  }

  /** The names of the sidecar files of a checkpoint. */
  public static Set<String> sidecars(Engine engine, String url) throws IOException {
    CloseableIterator<FileStatus> file =
        KernelValues.iterator(List.of(engine.getFileSystemClient().getFileStatus(url)));
    Set<String> names = new HashSet<>();
    try (CloseableIterator<ColumnarBatch> batches =
        url.endsWith(".json")
            ? engine.getJsonHandler().readJsonFiles(file, SIDECARS, Optional.empty())
            : engine
                .getParquetHandler()
                .readParquetFiles(file, SIDECARS, Optional.empty())
                .map(FileReadResult::getData)) {
      while (batches.hasNext()) {
        ColumnVector actions = batches.next().getColumnVector(0);
        for (int row = 0; row < actions.getSize(); row++) {
          if (!actions.isNullAt(row)) {
            String path = actions.getChild(0).getString(row);
            names.add(Location.unescape(path.substring(path.lastIndexOf('/') + 1)));
          }
        }
      }
    }
    return names;
  }
}
