package dev.tarn.formats.rows;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.TableWrite;
import dev.tarn.storage.Location;
import dev.tarn.storage.StagingFolder;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The data files of one commit. */
final class NewFiles {
  private static final Logger LOG = LoggerFactory.getLogger(NewFiles.class);

  private final Storage storage;
  private final FileSink sink;
  private final FileLayout layout;
  private final List<Location> begun = new ArrayList<>();
  private long expectedBytes = Long.MAX_VALUE;

  NewFiles(Storage storage, FileSink sink) {
    this.storage = storage;
    this.sink = sink;
    this.layout = sink.layout();
  }

  FileLayout layout() {
    return layout;
  }

  /** Says about how large the next rows are as Parquet. */
  void expect(long bytes) {
    expectedBytes = bytes;
  }

  /** The size at which an open file is ended. It counts what is not yet compressed in full. */
  long fileBytes() {
    return FileLayout.fitsOneFile(expectedBytes, layout.fileBytes())
        ? Long.MAX_VALUE
        : layout.fileBytes();
  }

  Optional<Comparator<Row>> order() {
    return sink.order();
  }

  Row partitionOf(Row row) {
    return sink.partitionOf(row);
  }

  StagingFolder draftFolder() throws IOException {
    return StagingFolder.create(storage, layout.folder());
  }

  /** Takes a file that another program has written, and gives the number of its rows. */
  long publish(Path draft, Row sample) throws IOException {
    ParquetMetadata footer = Footers.of(ParquetFile.local(draft));
    Row partition = sink.partitionOf(sample);
    Location location = place(partition);
    storage.publish(draft, location, WriteMode.IF_ABSENT);
    sink.add(storage.describe(location), partition, footer);
    return footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
  }

  OpenFile begin(Row partition, long rowGroupBytes) throws IOException {
    return new OpenFile(partition, rowGroupBytes);
  }

  void requirePresent() throws IOException {
    for (Location file : begun) {
      TableWrite.requireFile(storage, file);
    }
  }

  /** Deletes every file. The folders stay, since another write may be about to use them. */
  void discard() {
    for (Location file : begun) {
      try {
        storage.delete(file);
      } catch (IOException | RuntimeException e) {
        LOG.warn("Could not delete the uncommitted file {}", file, e);
      }
    }
  }

  private Location place(Row partition) throws IOException {
    Location location = sink.locate(partition, TableWriter.newFileName());
    storage.createFolders(location.parent());
    begun.add(location);
    return location;
  }

  /** A data file that is being written. */
  final class OpenFile {
    private final Row partition;
    private final Location location;
    private final int[] positions =
        layout.positions().stream().mapToInt(Integer::intValue).toArray();
    private final ParquetRowWriter writer;

    private OpenFile(Row partition, long rowGroupBytes) throws IOException {
      this.partition = partition;
      this.location = place(partition);
      this.writer =
          new ParquetRowWriter(
              new ParquetFile(storage, location),
              layout.inFile(),
              layout.codec(),
              layout.zstdLevel(),
              rowGroupBytes);
    }

    void write(Row row) throws IOException {
      @Nullable Object[] stored = new Object[positions.length];
      Arrays.setAll(stored, i -> row.get(positions[i]));
      writer.write(Row.of(stored));
    }

    /** The bytes written so far, with those still in memory. */
    long size() {
      return writer.size();
    }

    /** Makes the file durable, and part of the commit to come. */
    void end() throws IOException {
      writer.close();
      sink.add(storage.describe(location), partition, writer.footer());
    }

    /** Only releases what the file holds. */
    void abandon() throws IOException {
      writer.close();
    }
  }
}
