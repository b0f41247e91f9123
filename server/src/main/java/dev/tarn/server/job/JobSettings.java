package dev.tarn.server.job;

import static dev.tarn.server.worker.WorkerSettings.count;
import static dev.tarn.server.worker.WorkerSettings.invalid;
import static dev.tarn.server.worker.WorkerSettings.memory;
import static dev.tarn.server.worker.WorkerSettings.size;
import static dev.tarn.server.worker.WorkerSettings.time;

import dev.tarn.server.worker.WorkerLimits;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings for jobs.
 *
 * @param sparkSubmit null if all jobs run in workers
 * @param sparkBytes the size above which a table is optimized by Spark
 * @param sparkUrl where Spark reaches this node; null for the address that it listens on
 */
public record JobSettings(
    WorkerLimits limits,
    Duration quiet,
    Duration backoff,
    @Nullable String sparkSubmit,
    long sparkBytes,
    @Nullable String sparkUrl) {
  static final String MEMORY = "job-memory";
  static final String SPILL = "job-spill";
  static final String TIMEOUT = "job-timeout";
  static final String SPARK_SUBMIT = "job-spark-submit";
  private static final String WORKERS = "job-workers";
  private static final String CORES = "job-cores";
  private static final String QUIET = "job-quiet";
  private static final String BACKOFF = "job-backoff";
  private static final String SPARK_ABOVE = "job-spark-above";
  private static final String SPARK_URL = "job-spark-url";

  public static final List<String> KEYS =
      List.of(
          WORKERS,
          MEMORY,
          CORES,
          SPILL,
          TIMEOUT,
          QUIET,
          BACKOFF,
          SPARK_SUBMIT,
          SPARK_ABOVE,
          SPARK_URL);

  /** With {@code folder} for the workers' temporary files. */
  public static JobSettings of(Map<String, String> given, Path folder) {
    int half = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    String url = given.get(SPARK_URL);
    if (url != null && !url.matches("https?://\\S+")) {
      throw invalid(SPARK_URL, "a URL such as https://node1:8090", url);
    }
    String submit = given.get(SPARK_SUBMIT);
    if (submit != null && !new File(submit).canExecute()) {
      throw invalid(SPARK_SUBMIT, "the path of a program", submit);
    }
    return new JobSettings(
        new WorkerLimits(
            count(WORKERS, given.getOrDefault(WORKERS, "1"), 32),
            memory(MEMORY, given.getOrDefault(MEMORY, "2GB")),
            size(SPILL, given.getOrDefault(SPILL, "50GB")),
            time(TIMEOUT, given.getOrDefault(TIMEOUT, "6h")),
            /* patience= */ Duration.ofMinutes(1),
            /* idle= */ Duration.ofMinutes(2),
            folder,
            count(CORES, given.getOrDefault(CORES, Integer.toString(Math.min(4, half))), 1024)),
        time(QUIET, given.getOrDefault(QUIET, "1m")),
        time(BACKOFF, given.getOrDefault(BACKOFF, "30s")),
        submit == null ? null : new File(submit).getAbsolutePath(),
        size(SPARK_ABOVE, given.getOrDefault(SPARK_ABOVE, "100GB")),
        url);
  }
}
