package dev.tarn.server.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.tarn.api.connect.EngineSettings;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.jobs.JobQueue;
import dev.tarn.server.worker.WorkerSettings;
import dev.tarn.storage.FileErrors;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * One run of {@code spark-submit}. Its driver gets its settings on standard input, so their token
 * is on no command line and in no file. It then gets a byte each second, and ends when those do.
 */
record SparkRun(ServerJobs.Parts parts, JobQueue.Target target) {
  private static final String DRIVER = "dev.tarn.logstore.SparkDriver";
  private static final int TAIL_LINES = 20;
  private static final int LINE_LENGTH = 300;

  void run(BooleanSupplier wanted) {
    JobSettings settings = parts.settings();
    TableInfo table = parts.lakehouse().as(target.caller()).tables().load(target.table());
    String ticket = parts.tickets().issue(target.caller());
    try {
      EngineSettings engine =
          new EngineSettings(
              requireNonNullElse(settings.sparkUrl(), parts.url()), table.name().prefix(2), ticket);
      Properties given = SparkStatement.settings(table, engine);
      ProcessBuilder builder =
          new ProcessBuilder(
                  requireNonNull(settings.sparkSubmit()),
                  "--deploy-mode",
                  "client",
                  "--name",
                  "Tarn optimize",
                  "--class",
                  DRIVER,
                  jar().toString())
              .directory(Files.createDirectories(settings.limits().folder()).toFile())
              .redirectErrorStream(true);
      builder.environment().keySet().removeIf(name -> name.startsWith("TARN_"));
      Process process = builder.start();
      CompletableFuture<String> tail =
          CompletableFuture.supplyAsync(
              () -> tail(process, ticket),
              task -> {
                Thread thread = new Thread(task, "tarn-spark");
                thread.setDaemon(true);
                thread.start();
              });
      try {
        attend(process, given, wanted);
      } finally {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
      }
      if (process.exitValue() != 0) {
        throw new SourceException(
            "Spark has ended with the status %s. Its last output was:\n%s"
                .formatted(
                    process.exitValue(), tail.completeOnTimeout("", 5, TimeUnit.SECONDS).join()));
      }
    } catch (IOException e) {
      throw new StorageException(
          "Cannot run %s=%s: %s."
              .formatted(JobSettings.SPARK_SUBMIT, settings.sparkSubmit(), FileErrors.describe(e)),
          e);
    } finally {
      parts.tickets().revoke(ticket);
    }
  }

  /** Returns once the process has ended by itself. */
  private void attend(Process process, Properties settings, BooleanSupplier wanted)
      throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    settings.store(text, null);
    tell(process, Base64.getEncoder().encodeToString(text.toByteArray()) + "\n");
    Duration limit = parts.settings().limits().time();
    long start = System.nanoTime();
    while (process.onExit().completeOnTimeout(process, 1, TimeUnit.SECONDS).join().isAlive()) {
      if (!wanted.getAsBoolean()) {
        throw new UnavailableException("The job was stopped.");
      }
      if (System.nanoTime() - start > limit.toNanos()) {
        throw JobWorkers.tooLarge("time", JobSettings.TIMEOUT, WorkerSettings.spell(limit));
      }
      tell(process, ".");
    }
  }

  private static void tell(Process process, String text) {
    try {
      process.getOutputStream().write(text.getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException hasEnded) {
      // Its status and its output say why.
    }
  }

  private static String tail(Process process, String secret) {
    Deque<String> lines = new ArrayDeque<>();
    try (BufferedReader output = process.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        if (!line.startsWith("\tat ")) {
          lines.add(Ascii.truncate(line.replace(secret, "***"), LINE_LENGTH, "..."));
        }
        if (lines.size() > TAIL_LINES) {
          lines.remove();
        }
      }
    } catch (IOException killed) {
      // What came before is still of use.
    }
    return String.join("\n", lines);
  }

  /** It lies in the distribution, beside the folder of the server's own jars. */
  private static Path jar() {
    URL own = SparkRun.class.getProtectionDomain().getCodeSource().getLocation();
    return Path.of(URI.create(own.toString()).resolve("../spark/tarn-logstore.jar"));
  }
}
