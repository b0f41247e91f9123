package dev.tarn.formats.rows;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowReader;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.values.RowCheck;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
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

  /** A file's size is a sum over its columns, and too dear to ask for after each row. */
  private static final int ROWS_PER_LOOK = 16;

  private final List<Column> columns;
  private final WriteLimits limits;
  private final NewFiles files;
  private final int depth;
  private final Map<Row, Partition> open = new LinkedHashMap<>();
  private final Map<Integer, ParquetRowWriter> spilling = new HashMap<>();
  private final List<Path> spillFiles = new ArrayList<>();
  private @Nullable Path spillFolder;

  PartitionRouter(List<Column> columns, WriteLimits limits, NewFiles files) {
    this(columns, limits, files, 0);
  }

  private PartitionRouter(List<Column> columns, WriteLimits limits, NewFiles files, int depth) {
    this.columns = columns;
    this.limits = limits;
    this.files = files;
    this.depth = depth;
  }

  /** Takes a row that has passed a {@link RowCheck}. */
  void add(Row row) throws IOException {
    Row key = files.partitionOf(row);
    Partition partition = open.get(key);
    if (partition == null && open.size() < limits.openPartitions()) {
      partition = new Partition(key);
      open.put(key, partition);
    }
    if (partition == null) {
      spill(key).write(row);
    } else {
      partition.write(row);
    }
  }

  /** Writes out every row that was added. */
  void finish() throws IOException {
    for (Partition partition : open.values()) {
      partition.endFile();
    }
    open.clear();
    for (ParquetRowWriter spill : spilling.values()) {
      spill.close();
    }
    spilling.clear();
    for (Path spillFile : spillFiles) {
      try (PartitionRouter router = new PartitionRouter(columns, limits, files, depth + 1)) {
        replay(spillFile, router);
        router.finish();
      }
    }
  }

  /** Releases what is still open after a failure, and deletes the temporary files. */
  @Override
  public void close() {
    open.values().forEach(partition -> release(partition::abandonFile));
    spilling.values().forEach(PartitionRouter::release);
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

  private static void release(Closeable file) {
    try {
      file.close();
    } catch (IOException | RuntimeException e) {
      LOG.debug("Could not close a file that is about to be deleted", e);
    }
  }

  private void replay(Path spillFile, PartitionRouter router) throws IOException {
    try (ParquetRowReader rows =
        ParquetRowReader.open(ParquetFile.local(spillFile), columns, FieldMatch.BY_NAME)) {
      for (Row row = rows.read(); row != null; row = rows.read()) {
        router.add(row);
      }
    }
    Files.delete(spillFile);
  }

  private ParquetRowWriter spill(Row key) throws IOException {
    // Mixed with the depth, so that partitions which shared one file part ways in the next.
    int bucket =
        new SplittableRandom(((long) depth << Integer.SIZE) + key.hashCode())
            .nextInt(limits.openPartitions());
    ParquetRowWriter spill = spilling.get(bucket);
    if (spill == null) {
      if (spillFolder == null) {
        spillFolder = Files.createTempDirectory("tarn-append-");
      }
      Path file = spillFolder.resolve(bucket + ".parquet");
      spillFiles.add(file);
      spill = ParquetRowWriter.temporary(file, columns, limits.rowGroupBytes(true));
      spilling.put(bucket, spill);
    }
    return spill;
  }

  /** The files of one partition, of which one at most is open. */
  private final class Partition {
    private final Row key;
    private NewFiles.@Nullable OpenFile file;
    private long rows;

    Partition(Row key) {
      this.key = key;
    }

    void write(Row row) throws IOException {
      if (file == null) {
        file = files.begin(key, limits.rowGroupBytes(!files.layout().partitioning().isEmpty()));
      }
      file.write(row);
      if (++rows % ROWS_PER_LOOK == 0
          && file.size() >= Math.min(limits.fileBytes(), files.fileBytes())) {
        endFile();
      }
    }

    void endFile() throws IOException {
      if (file != null) {
        file.end();
        file = null;
      }
    }

    void abandonFile() throws IOException {
      if (file != null) {
        file.abandon();
      }
    }
  }
}
