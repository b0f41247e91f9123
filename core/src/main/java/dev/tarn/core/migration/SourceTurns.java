package dev.tarn.core.migration;

import dev.tarn.core.source.Source;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Bounds the calls that an import's many writers make to its source. */
final class SourceTurns {

  private final Semaphore turns = new Semaphore(Source.CONCURRENCY);

  <T> T take(Supplier<T> call) {
    turns.acquireUninterruptibly();
    try {
      return call.get();
    } finally {
      turns.release();
    }
  }
}
