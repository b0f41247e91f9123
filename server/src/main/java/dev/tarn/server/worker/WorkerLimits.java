package dev.tarn.server.worker;

import java.nio.file.Path;
import java.time.Duration;

/**
 * What a pool of workers may take of its machine.
 *
 * @param workers how many tasks run at once
 * @param memoryBytes for each process, in all
 * @param spillBytes for each process's temporary files
 * @param time for each task, from when a worker takes it
 * @param patience how long a task waits for a worker
 * @param idle how long a worker waits for a task before it ends
 * @param folder holds the workers' temporary folders, and belongs to this pool alone
 * @param backgroundCores unless it is 0, each process runs at a low priority, and on so many cores
 */
public record WorkerLimits(
    int workers,
    long memoryBytes,
    long spillBytes,
    Duration time,
    Duration patience,
    Duration idle,
    Path folder,
    int backgroundCores) {
  /** With less, Java alone would leave no room. */
  public static final long LEAST_MEMORY = 512L << 20;

  long heapBytes() {
    return memoryBytes / 4;
  }

  /** What a task may give a native library. The rest is for Java, and for what is not counted. */
  public long nativeBytes() {
    return memoryBytes / 2;
  }
}
