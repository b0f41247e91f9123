package dev.tarn.engine.change;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.rows.Changed;
import dev.tarn.engine.sql.Execution;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Works a change out anew when another writer has overtaken it. */
final class Attempts {
  private static final int MAX_ATTEMPTS = 10;
  private static final long PAUSE_MILLIS = 40;

  private Attempts() {}

  static Changed run(Execution execution, Supplier<Changed> change) {
    for (int attempt = 1; ; attempt++) {
      try {
        return change.get();
      } catch (ConflictException e) {
        if (attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
      // Writers that pause for equally long would meet again.
      Uninterruptibles.sleepUninterruptibly(
          Duration.ofMillis(ThreadLocalRandom.current().nextLong(PAUSE_MILLIS * attempt)));
      execution.startOver();
    }
  }
}
