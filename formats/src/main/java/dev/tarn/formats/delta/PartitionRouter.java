package dev.tarn.formats.delta;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.parquet.ParquetRowReader;
import dev.tarn.formats.parquet.ParquetRowWriter;
import io.delta.kernel.internal.util.Utils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends each row to the file of its partition, in bounded memory and whatever the order of rows.
 *
 * <p>The first few partitions get an open file each. Rows of the others are set aside in a few
 * temporary files, by a hash of their partition, and each of those is routed in turn at the end. So
 * a partition's rows stay together, where closing and reopening would make many small files.
 */
final class PartitionRouter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionRouter.class);

  private final WritePlan plan;
  private final WriteLimits limits;
  private final DataFiles files;
  private final int depth;
  private final Map<List<@Nullable String>, DataFiles.Partition> open = new LinkedHashMap<>();
  private final Map<Integer, ParquetRowWriter> spilling = new HashMap<>();
  private final List<Path> spillFiles = new ArrayList<>();
  private @Nullable Path spillFolder;

  PartitionRouter(WritePlan plan, WriteLimits limits, DataFiles files) {
    this(plan, limits, files, 0);
  }

  private PartitionRouter(WritePlan plan, WriteLimits limits, DataFiles files, int depth) {
    this.plan = plan;
    this.limits = limits;
    this.files = files;
    this.depth = depth;
  }

  void add(Row row) throws IOException {
    List<@Nullable String> values = new ArrayList<>();
    for (int i : plan.partitioning().partitionPositions()) {
      values.add(PartitionValues.format(plan.columns().get(i), row.get(i)));
    }
    DataFiles.Partition partition = open.get(values);
    if (partition == null && open.size() < limits.openPartitions()) {
      partition = files.partition(values);
      open.put(values, partition);
    }
    if (partition == null) {
      spill(values).write(row);
    } else {
      partition.write(row);
    }
  }

  /** Writes out every row that was added. */
  void finish() throws IOException {
    for (DataFiles.Partition partition : open.values()) {
      partition.endFile();
    }
    open.clear();
    for (ParquetRowWriter spill : spilling.values()) {
      spill.close();
    }
    spilling.clear();
    for (Path spillFile : spillFiles) {
      try (PartitionRouter router = new PartitionRouter(plan, limits, files, depth + 1)) {
        replay(spillFile, router);
        router.finish();
      }
    }
  }

  /** Releases what is still open after a failure, and deletes the temporary files. */
  @Override
  public void close() {
    open.values().forEach(DataFiles.Partition::abandonFile);
    Utils.closeCloseablesSilently(spilling.values().toArray(AutoCloseable[]::new));
    if (spillFolder != null) {
      try {
        for (Path spillFile : spillFiles) {
          Files.deleteIfExists(spillFile);
        }
        Files.delete(spillFolder);
      } catch (IOException e) {
        LOG.warn("Could not delete the temporary folder {}", spillFolder, e);
      }
    }
  }

  private void replay(Path spillFile, PartitionRouter router) throws IOException {
    try (ParquetRowReader rows =
        ParquetRowReader.open(spillFile, plan.physical(), ParquetRowReader.Match.BY_NAME)) {
      for (Row row = rows.read(); row != null; row = rows.read()) {
        router.add(row);
      }
    }
    Files.delete(spillFile);
  }

  private ParquetRowWriter spill(List<@Nullable String> values) throws IOException {
    // Mixed with the depth, so that partitions which shared one file part ways in the next.
    int bucket =
        new SplittableRandom(((long) depth << Integer.SIZE) + values.hashCode())
            .nextInt(limits.openPartitions());
    ParquetRowWriter spill = spilling.get(bucket);
    if (spill == null) {
      if (spillFolder == null) {
        spillFolder = Files.createTempDirectory("tarn-append-");
      }
      Path file = spillFolder.resolve(bucket + ".parquet");
      spillFiles.add(file);
      spill =
          new ParquetRowWriter(
              file, plan.physical(), CompressionCodecName.SNAPPY, limits.rowGroupBytes(true));
      spilling.put(bucket, spill);
    }
    return spill;
  }
}
