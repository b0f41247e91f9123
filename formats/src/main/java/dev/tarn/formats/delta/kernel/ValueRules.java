package dev.tarn.formats.delta.kernel;

import io.delta.kernel.Snapshot;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.lang.Lazy;
import io.delta.kernel.internal.metrics.SnapshotQueryContext;
import io.delta.kernel.internal.replay.LogReplay;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * CHECK constraints, invariants, and generated and identity columns. Kernel cannot enforce them,
 * and so refuses every commit and checkpoint of such a table, even one that writes no new value.
 */
public final class ValueRules {
  private static final Pattern RULE =
      Pattern.compile("delta\\.(invariants|generationExpression|identity\\..*|constraints\\..*)");

  private ValueRules() {}

  public static boolean areIn(Snapshot snapshot) {
    Metadata metadata = snapshot.getMetadata();
    return TableFeatures.hasCheckConstraints(metadata)
        || TableFeatures.hasInvariants(metadata.getSchema())
        || TableFeatures.hasGeneratedColumns(metadata)
        || TableFeatures.hasIdentityColumns(metadata);
  }

  /**
   * The snapshot as Kernel can build on it. A checkpoint copies the metadata from the log, and so
   * has the rules all the same.
   */
  public static Snapshot hiddenIn(Snapshot snapshot, Engine engine) {
    if (!areIn(snapshot)) {
      return snapshot;
    }
    Map<String, String> configuration = new HashMap<>(snapshot.getTableProperties());
    configuration.keySet().removeIf(RULE.asMatchPredicate());
    Lazy<LogSegment> segment = new Lazy<>(snapshot::getLogSegment);
    return new SnapshotImpl(
        snapshot.getDataPath(),
        snapshot.getVersion(),
        segment,
        new LogReplay(
            engine, snapshot.getDataPath(), segment, new Lazy<>(snapshot::getCurrentCrcInfo)),
        snapshot.getProtocol(),
        snapshot
            .getMetadata()
            .withReplacedConfiguration(configuration)
            .withNewSchema(without(snapshot.getSchema())),
        snapshot.getCommitter(),
        SnapshotQueryContext.forVersionSnapshot(snapshot.getPath(), snapshot.getVersion()),
        Optional.empty());
  }

  private static StructType without(StructType struct) {
    return new StructType(struct.fields().stream().map(ValueRules::without).toList());
  }

  private static StructField without(StructField field) {
    FieldMetadata.Builder metadata = FieldMetadata.builder().fromMetadata(field.getMetadata());
    field.getMetadata().getEntries().keySet().stream()
        .filter(RULE.asMatchPredicate())
        .forEach(metadata::remove);
    return field
        .withDataType(
            field.getDataType() instanceof StructType struct
                ? without(struct)
                : field.getDataType())
        .withNewMetadata(metadata.build());
  }
}
