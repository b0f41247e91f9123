package dev.tarn.cli.load;

import dev.tarn.api.rows.Row;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.DeclinedException;
import java.util.Iterator;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C or SIGTERM into a failure of the rows being written, and holds off the exit until
 * the load has tidied up, as it does after any failure. A load that dies outright commits nothing
 * either, but leaves files that no version names.
 */
final class Interruption implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 20;

  private final CountDownLatch tidied = new CountDownLatch(1);
  private final Thread hook = new Thread(this::interrupt, "interrupt-load");
  private final Console console;
  private volatile boolean interrupted;
  private boolean stopped;

  Interruption(Console console) {
    this.console = console;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  private void interrupt() {
    interrupted = true;
    try {
      tidied.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  Iterator<Row> guard(Iterator<Row> rows) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        if (interrupted) {
          stopped = true;
          throw new DeclinedException("Interrupted.");
        }
        return rows.hasNext();
      }

      @Override
      public Row next() {
        return rows.next();
      }
    };
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      console.remark(
          stopped
              ? "Interrupted. Nothing was committed."
              : "Interrupted as the load was ending. 'table history' shows if it was committed.");
      tidied.countDown();
      // The exit is under way, so this only keeps the thread from saying more.
      Runtime.getRuntime().exit(1);
    }
  }
}
