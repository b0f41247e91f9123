package dev.tarn.formats.delta.kernel;

import io.delta.kernel.Snapshot;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.CheckpointAlreadyExistsException;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;

/** Finds and writes a log's checkpoints. */
public final class Checkpoints {
  private Checkpoints() {}

  /** The version of the checkpoint that a snapshot starts from, or 0 if it has none. */
  public static long latestIn(Snapshot snapshot) {
    return snapshot.getLogSegment().getCheckpointVersionOpt().orElse(0L);
  }

  /** Kernel cleans the log too, unless the snapshot was loaded by its version. */
  public static void write(Snapshot snapshot, Engine engine) throws IOException {
    if (latestIn(snapshot) == snapshot.getVersion()) {
      return;
    }
    try {
      ValueRules.hiddenIn(snapshot, engine).writeCheckpoint(engine);
    } catch (CheckpointAlreadyExistsException e) {
      // Another writer's is as good.
    }
  }

  /**
   * Actions as a checkpoint should hold them. No reader needs the statistics of a removed file, and
   * they would keep its values for as long as its tombstone.
   */
  public static ColumnarBatch withoutRemovedStatistics(ColumnarBatch actions) {
    int position = actions.getSchema().indexOf("remove");
    if (position < 0) {
      return actions;
    }
    StructField field = actions.getSchema().at(position);
    int statistics = ((StructType) field.getDataType()).indexOf("stats");
    return actions
        .withDeletedColumnAt(position)
        .withNewColumn(
            position, field, new Blanked(actions.getColumnVector(position), statistics, false));
  }

  /** A column of actions, or if it {@code isBlank} their child at the position {@code child}. */
  private record Blanked(ColumnVector logged, int child, boolean isBlank) implements ColumnVector {
    @Override
    public ColumnVector getChild(int position) {
      ColumnVector values = logged.getChild(position);
      return position == child ? new Blanked(values, child, true) : values;
    }

    @Override
    public DataType getDataType() {
      return logged.getDataType();
    }

    @Override
    public int getSize() {
      return logged.getSize();
    }

    @Override
    public boolean isNullAt(int row) {
      return isBlank || logged.isNullAt(row);
    }

    @Override
    public void close() {
      logged.close();
    }
  }
}
