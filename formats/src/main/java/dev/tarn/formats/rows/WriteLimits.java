package dev.tarn.formats.rows;

import dev.tarn.formats.table.FileLayout;

/**
 * The sizes that a write keeps to.
 *
 * @param fileBytes the size at which a data file is ended, whatever its table says
 * @param memoryBytes what all open files together may hold before they write it out
 * @param openPartitions how many partitions are written at one time
 */
public record WriteLimits(long fileBytes, long memoryBytes, int openPartitions) {
  private static final long MEBIBYTE = 1 << 20;

  public static WriteLimits forThisHeap() {
    return new WriteLimits(
        Long.MAX_VALUE, Math.min(512 * MEBIBYTE, Runtime.getRuntime().maxMemory() / 6), 16);
  }

  /** The share of one file. With partitions, as many spill files as data files may be open. */
  public long rowGroupBytes(boolean partitioned) {
    return partitioned
        ? memoryBytes / (2L * openPartitions)
        : Math.min(memoryBytes, Math.min(fileBytes, FileLayout.USUAL_FILE_BYTES) / 2);
  }
}
