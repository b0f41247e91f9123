package dev.tarn.formats.partition;

import dev.tarn.api.rows.Row;
import java.io.IOException;

/**
 * A table format's way of partitioning rows and writing their files.
 *
 * @param <K> tells partitions apart, by {@code equals} and {@code hashCode}
 */
public interface PartitionFiles<K> {
  K partitionOf(Row row);

  DataFile begin(K partition) throws IOException;

  /** A data file that is being written. */
  interface DataFile {
    void write(Row row) throws IOException;

    /** The bytes written so far, with those still in memory. */
    long size();

    /** Closes and syncs the file, and makes it part of the commit to come. */
    void end() throws IOException;

    /** Only releases what the file holds. */
    void abandon() throws IOException;
  }
}
