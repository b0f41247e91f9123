package dev.tarn.formats.delta;

import io.delta.kernel.Snapshot;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the log says of a data file that a snapshot holds. */
record LiveFile(
    FileStatus status,
    Map<String, String> partitionValues,
    @Nullable DeletionVectorDescriptor deletionVector) {

  /** Kernel replays a log backwards, but people expect rows in the order they were appended in. */
  static List<LiveFile> oldestFirst(Snapshot snapshot, Engine engine) throws IOException {
    List<LiveFile> files = new ArrayList<>();
    try (CloseableIterator<Row> scan = scan(snapshot, engine)) {
      scan.forEachRemaining(scanFile -> files.add(of(scanFile)));
    }
    files.sort(Comparator.comparingLong(file -> file.status().getModificationTime()));
    return files;
  }

  static boolean anyIn(Snapshot snapshot, Engine engine) {
    try (CloseableIterator<Row> scan = scan(snapshot, engine)) {
      return scan.hasNext();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The actions that take every file of a snapshot out of the table. */
  static List<Row> removals(Snapshot snapshot, Engine engine) throws IOException {
    List<Row> actions = new ArrayList<>();
    Optional<Long> now = Optional.of(System.currentTimeMillis());
    try (CloseableIterator<Row> scan = scan(snapshot, engine)) {
      while (scan.hasNext()) {
        AddFile file = new AddFile(scan.next().getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
        actions.add(SingleAction.createRemoveFileSingleAction(file.toRemoveFileRow(true, now)));
      }
    }
    return actions;
  }

  private static CloseableIterator<Row> scan(Snapshot snapshot, Engine engine) {
    return Utils.intoRows(snapshot.getScanBuilder().build().getScanFiles(engine));
  }

  private static LiveFile of(Row scanFile) {
    return new LiveFile(
        InternalScanFileUtils.getAddFileStatus(scanFile),
        InternalScanFileUtils.getPartitionValues(scanFile),
        InternalScanFileUtils.getDeletionVectorDescriptorFromRow(scanFile));
  }
}
