package dev.tarn.cli.console;

import dev.tarn.engine.input.FailureMark;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Data on its way to standard output. If a failure, Ctrl-C or SIGTERM comes before {@link #finish},
 * it ends in the {@link FailureMark}.
 */
public final class WholeOutput implements AutoCloseable {
  /** A reader that has stopped reading must not keep this process from ending. */
  private static final int PATIENCE_SECONDS = 3;

  private final Console console;
  private final Thread hook = new Thread(this::interrupt, "interrupt-output");
  private boolean finished;

  public WholeOutput(Console console) {
    this.console = console;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  public void finish() {
    console.flush();
    finished = true;
  }

  private void interrupt() {
    CompletableFuture.runAsync(console::abandonOutput)
        .completeOnTimeout(null, PATIENCE_SECONDS, TimeUnit.SECONDS)
        .join();
  }

  @Override
  public void close() {
    if (!finished) {
      console.abandonOutput();
    }
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // The hook is running already.
    }
  }
}
