package dev.tarn.server.worker;

import dev.tarn.api.error.InternalException;
import dev.tarn.api.error.TarnException;
import dev.tarn.storage.StagingFolder;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.LoggerFactory;

/** The life of a worker process: one task after another, until its standard input ends. */
public final class WorkerLoop {
  private WorkerLoop() {}

  /** What a kind of worker does. */
  public interface Work {
    /** Throws {@link Unfinished} if it has run out of memory or of temporary space. */
    void run(Assignment assignment) throws IOException, Unfinished;
  }

  /** Never returns. It must run before the first logger is made, which reads its settings. */
  public static void serve(Work work) {
    DataOutputStream server =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    System.setOut(System.err);
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      listen(new DataInputStream(System.in), server, work);
    } catch (IOException serverHasGone) {
      // A task may still be making files there, or deleting them.
      for (int tries = 0; tries < 5 && Files.exists(folder); tries++) {
        new StagingFolder(folder).close();
      }
    } finally {
      // Native threads may be at work, and nothing waits for them.
      Runtime.getRuntime().halt(0);
    }
  }

  private static void listen(DataInputStream in, DataOutputStream server, Work work)
      throws IOException {
    Frame.read(in).json().forEachEntry((key, value) -> System.setProperty(key, value.asText()));
    ExecutorService runner = Executors.newSingleThreadExecutor();
    Assignment current = null;
    while (true) {
      Frame frame = Frame.read(in);
      if (frame.kind() == Frame.Kind.TASK) {
        Assignment next = new Assignment(frame, server);
        runner.execute(() -> report(perform(work, next), server));
        current = next;
      } else if (current != null && frame.task() == current.number()) {
        current.hear(frame);
      }
    }
  }

  private static Frame perform(Work work, Assignment assignment) {
    int task = assignment.number();
    try {
      work.run(assignment);
      return Frame.of(Frame.Kind.DONE, task);
    } catch (Unfinished e) {
      return Frame.of(
          e.reason() == Unfinished.Reason.SPILL
              ? Frame.Kind.OUT_OF_SPACE
              : Frame.Kind.OUT_OF_MEMORY,
          task);
    } catch (TarnException e) {
      return Frame.of(Frame.Kind.FAILED, task, e);
    } catch (IOException | RuntimeException | Error e) {
      long process = ProcessHandle.current().pid();
      LoggerFactory.getLogger(WorkerLoop.class).error("Worker {} has failed", process, e);
      return Frame.of(
          Frame.Kind.FAILED,
          task,
          new InternalException(
              "The work failed unexpectedly. The server's log says why, under the worker %s."
                  .formatted(process)));
    } finally {
      assignment.whenStopped(() -> {});
    }
  }

  private static void report(Frame end, DataOutputStream server) {
    try {
      end.write(server);
    } catch (IOException serverHasGone) {
      // The input ends too, and with it the process.
    }
  }
}
