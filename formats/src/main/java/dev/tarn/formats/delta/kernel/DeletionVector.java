package dev.tarn.formats.delta.kernel;

import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a data file's deleted rows are listed, in the terms of the log. */
public record DeletionVector(
    String storageType,
    String pathOrInlineDv,
    @Nullable Integer offset,
    int sizeInBytes,
    long cardinality) {
  static DeletionVector of(DeletionVectorDescriptor descriptor) {
    return new DeletionVector(
        descriptor.getStorageType(),
        descriptor.getPathOrInlineDv(),
        descriptor.getOffset().orElse(null),
        descriptor.getSizeInBytes(),
        descriptor.getCardinality());
  }

  /** What tells it from the other vectors that its data file has had. */
  public String id() {
    return descriptor().getUniqueId();
  }

  /** The file that holds it, or empty if the log does. */
  public Optional<String> url(String tableUrl) {
    DeletionVectorDescriptor descriptor = descriptor();
    return descriptor.isOnDisk()
        ? Optional.of(descriptor.getAbsolutePath(tableUrl))
        : Optional.empty();
  }

  /** The positions of the deleted rows, ascending. */
  public long[] read(Engine engine, String tableUrl) {
    long[] positions =
        DeletionVectorUtils.loadNewDvAndBitmap(engine, tableUrl, descriptor())._2.toArray();
    Arrays.sort(positions);
    return positions;
  }

  private DeletionVectorDescriptor descriptor() {
    return new DeletionVectorDescriptor(
        storageType, pathOrInlineDv, Optional.ofNullable(offset), sizeInBytes, cardinality);
  }
}
