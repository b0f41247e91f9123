package dev.tarn.api.policy;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.Map;

/**
 * Gravitino's policy that has Iceberg tables optimized. Its figures and options are kept for
 * Gravitino's clients. Whether a table needs the work is for its health to say.
 */
public record IcebergCompaction(
    long minDataFileMse,
    long minDeleteFileNumber,
    long dataFileMseWeight,
    long deleteFileNumberWeight,
    long maxPartitionNum,
    Map<String, String> rewriteOptions)
    implements PolicyContent {
  public static final String TYPE = "system_iceberg_compaction";

  /** Gravitino's defaults. */
  public static final IcebergCompaction DEFAULT =
      new IcebergCompaction(405_323_966_463_344L, 1, 1, 100, 50, Map.of());

  /** Gravitino's Java client cannot list policies if one of them breaks these rules. */
  public IcebergCompaction {
    if (minDataFileMse < 0
        || minDeleteFileNumber < 0
        || dataFileMseWeight < 0
        || deleteFileNumberWeight < 0
        || maxPartitionNum < 1) {
      throw new InvalidArgumentException(
          "A compaction policy's thresholds and weights must not be negative, and its maxPartitionNum must be at least 1.");
    }
    rewriteOptions = PropertyMaps.copyOf(rewriteOptions);
    rewriteOptions.forEach(
        (key, value) -> {
          if (!key.matches("[\\w.-]+") || key.startsWith("job.options.") || value.isBlank()) {
            throw new InvalidArgumentException(
                "The rewrite option '%s' needs a value, and a name such as target-file-size-bytes."
                    .formatted(key));
          }
        });
  }

  @Override
  public String type() {
    return TYPE;
  }
}
