package dev.tarn.formats.delta.kernel;

import io.delta.kernel.Snapshot;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.snapshot.SnapshotManager;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code metaData} action that is in force at a version.
 *
 * @param id differs in a table that is made anew in the same folder
 * @param schema JSON, as its writer spelled it
 */
public record LoggedMetadata(
    long version,
    String id,
    String schema,
    List<String> partitionColumns,
    @Nullable String description,
    Map<String, String> configuration) {
  private static final StructType METADATA_ONLY =
      new StructType().add("metaData", Metadata.FULL_SCHEMA);

  public static LoggedMetadata of(Snapshot snapshot) {
    return of(snapshot.getVersion(), snapshot.getMetadata());
  }

  /** Needs no snapshot, which Kernel refuses to make of a table with features that it lacks. */
  public static Optional<LoggedMetadata> latest(Engine engine, String tableUrl) throws IOException {
    LogSegment segment = segment(engine, tableUrl);
    try (ActionsIterator batches =
        new ActionsIterator(
            engine, segment.allLogFilesReversed(), METADATA_ONLY, Optional.empty())) {
      while (batches.hasNext()) {
        ColumnVector actions = batches.next().getColumnarBatch().getColumnVector(0);
        for (int i = 0; i < actions.getSize(); i++) {
          if (!actions.isNullAt(i)) {
            return Optional.of(of(segment.getVersion(), Metadata.fromColumnVector(actions, i)));
          }
        }
      }
      return Optional.empty();
    }
  }

  /** Needs no snapshot either, and reads no commit. */
  public static long latestVersion(Engine engine, String tableUrl) {
    return segment(engine, tableUrl).getVersion();
  }

  private static LogSegment segment(Engine engine, String tableUrl) {
    return new SnapshotManager(new Path(tableUrl))
        .getLogSegmentForVersion(engine, Optional.empty());
  }

  private static LoggedMetadata of(long version, Metadata metadata) {
    return new LoggedMetadata(
        version,
        metadata.getId(),
        metadata.getSchemaString(),
        VectorUtils.toJavaList(metadata.getPartitionColumns()),
        metadata.getDescription().orElse(null),
        metadata.getConfiguration());
  }
}
