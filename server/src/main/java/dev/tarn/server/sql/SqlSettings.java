package dev.tarn.server.sql;

import static dev.tarn.server.worker.WorkerSettings.count;
import static dev.tarn.server.worker.WorkerSettings.memory;
import static dev.tarn.server.worker.WorkerSettings.size;
import static dev.tarn.server.worker.WorkerSettings.time;

import dev.tarn.server.worker.WorkerLimits;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The settings that limit SQL on the server. */
public final class SqlSettings {
  public static final String FOLDER = "sql-folder";
  static final String WORKERS = "sql-workers";
  static final String MEMORY = "sql-memory";
  static final String SPILL = "sql-spill";
  static final String TIMEOUT = "sql-timeout";
  static final String WAIT = "sql-wait";
  private static final String IDLE = "sql-idle";

  public static final List<String> KEYS =
      List.of(WORKERS, MEMORY, SPILL, TIMEOUT, WAIT, IDLE, FOLDER);

  /** With those that wait, they leave some of the server's streams to other users. */
  private static final int MOST_WORKERS = 32;

  private SqlSettings() {}

  /** With {@code folder} as the value of {@link #FOLDER}, which is a path like any other. */
  public static WorkerLimits limits(Map<String, String> given, Path folder) {
    return new WorkerLimits(
        count(WORKERS, given.getOrDefault(WORKERS, "4"), MOST_WORKERS),
        memory(MEMORY, given.getOrDefault(MEMORY, "2GB")),
        size(SPILL, given.getOrDefault(SPILL, "10GB")),
        time(TIMEOUT, given.getOrDefault(TIMEOUT, "10m")),
        time(WAIT, given.getOrDefault(WAIT, "30s")),
        time(IDLE, given.getOrDefault(IDLE, "10m")),
        folder,
        0);
  }
}
