package dev.tarn.formats.delta;

import io.delta.kernel.Snapshot;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the log says of a data file that a snapshot holds. */
record LiveFile(
    FileStatus status,
    Map<String, String> partitionValues,
    @Nullable DeletionVectorDescriptor deletionVector) {

  /** Kernel replays a log backwards, but people expect rows in the order they were appended in. */
  static List<LiveFile> oldestFirst(Snapshot snapshot, Engine engine) throws IOException {
    List<LiveFile> files = new ArrayList<>();
    try (CloseableIterator<Row> scan =
        Utils.intoRows(snapshot.getScanBuilder().build().getScanFiles(engine))) {
      scan.forEachRemaining(scanFile -> files.add(of(scanFile)));
    }
    files.sort(Comparator.comparingLong(file -> file.status().getModificationTime()));
    return files;
  }

  private static LiveFile of(Row scanFile) {
    return new LiveFile(
        InternalScanFileUtils.getAddFileStatus(scanFile),
        InternalScanFileUtils.getPartitionValues(scanFile),
        InternalScanFileUtils.getDeletionVectorDescriptorFromRow(scanFile));
  }
}
