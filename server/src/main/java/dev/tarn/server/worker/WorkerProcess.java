package dev.tarn.server.worker;

import dev.tarn.json.Json;
import dev.tarn.storage.StagingFolder;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One worker, with its pipes and its temporary folder. */
final class WorkerProcess {
  static final String FOLDER_PREFIX = "worker-";

  private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);

  /** A process that is stuck in the kernel, on a lost disk, can outlast its killing. */
  private static final long END_SECONDS = 5;

  private final Process process;
  private final Path folder;
  private final DataInputStream from;
  private final DataOutputStream to;

  private WorkerProcess(Process process, Path folder) {
    this.process = process;
    this.folder = folder;
    this.from = new DataInputStream(process.getInputStream());
    this.to = new DataOutputStream(process.getOutputStream());
  }

  static WorkerProcess start(Class<?> main, WorkerLimits limits) throws IOException {
    Path folder =
        Files.createTempDirectory(Files.createDirectories(limits.folder()), FOLDER_PREFIX);
    WorkerProcess worker;
    try {
      worker = new WorkerProcess(WorkerCommand.of(main, limits, folder).start(), folder);
    } catch (IOException e) {
      new StagingFolder(folder).close();
      throw e;
    }
    worker.offerToKernel();
    worker.send(Frame.of(Frame.Kind.PROPERTIES, 0, Json.object(WorkerCommand.properties())));
    return worker;
  }

  long id() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** If the worker has gone, the next {@link #read} tells. */
  void send(Frame frame) {
    try {
      frame.write(to);
    } catch (IOException e) {
      LOG.debug("Worker {} takes no more frames", id(), e);
    }
  }

  Frame read() throws IOException {
    return Frame.read(from);
  }

  /** Any thread may call it. What the worker has written can still be read. */
  void kill() {
    process.toHandle().destroyForcibly();
  }

  /** Kills it, deletes its folder, and gives its exit status, or -1 if it has none yet. */
  int end() {
    process.destroyForcibly();
    Process ended =
        process.onExit().completeOnTimeout(process, END_SECONDS, TimeUnit.SECONDS).join();
    if (Files.exists(folder)) {
      new StagingFolder(folder).close();
    }
    return ended.isAlive() ? -1 : ended.exitValue();
  }

  /** What it holds besides mapped files. Only Linux tells, and elsewhere it is 0. */
  long memoryBytes() {
    try (Stream<String> lines = Files.lines(inProc("status"))) {
      return lines
          .filter(line -> line.startsWith("RssAnon:") || line.startsWith("VmSwap:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
          .sum();
    } catch (IOException | UncheckedIOException e) {
      return 0;
    }
  }

  /** What its temporary files take. A link takes nothing. */
  long spillBytes() {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.mapToLong(WorkerProcess::ownBytes).sum();
    } catch (IOException | UncheckedIOException deletedMeanwhile) {
      return 0;
    }
  }

  private static long ownBytes(Path file) {
    try {
      Map<String, Object> found =
          Files.readAttributes(file, "unix:size,nlink", LinkOption.NOFOLLOW_LINKS);
      return found.getOrDefault("nlink", 1).equals(1) ? (Long) found.getOrDefault("size", 0L) : 0;
    } catch (IOException deletedMeanwhile) {
      return 0;
    }
  }

  /** When the machine runs out of memory, Linux is to end a worker and not the catalog. */
  private void offerToKernel() {
    try {
      Files.writeString(inProc("oom_score_adj"), "1000");
    } catch (IOException e) {
      LOG.debug("Cannot mark worker {} as the first to go", id(), e);
    }
  }

  private Path inProc(String file) {
    return Path.of("/proc", Long.toString(id()), file);
  }
}
