package dev.tarn.core.cache;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * What one answer was made from. The answer may be cached only if each of its reads came with a
 * quick test of whether it would still find the same, and only while all those tests pass.
 *
 * <p>The code that makes an answer does not report to this. It is given a store, a clock and all
 * else in versions that do, from whichever thread they are used. Any use of them that has no test
 * forfeits caching.
 */
public final class ReadSet {
  /** For work whose result is never cached. */
  public static final ReadSet UNTRACKED = new ReadSet(true);

  /** The tests run on the event loop, and some cost a stat. */
  private static final int MAX_TESTS = 256;

  private final Map<Object, BooleanSupplier> tests = new LinkedHashMap<>();
  private volatile boolean forfeited;

  public ReadSet() {
    this(false);
  }

  private ReadSet(boolean forfeited) {
    this.forfeited = forfeited;
  }

  /**
   * Records a read that is about to be made. Of several reads of one subject, the first counts.
   *
   * @param test makes a test that never blocks, or gives nothing if there is none
   */
  public void add(Object subject, Supplier<Optional<BooleanSupplier>> test) {
    if (forfeited) {
      return;
    }
    synchronized (this) {
      if (!tests.containsKey(subject)) {
        try {
          test.get()
              .filter(made -> tests.size() < MAX_TESTS)
              .ifPresent(made -> tests.put(subject, made));
        } finally {
          if (!tests.containsKey(subject)) {
            forfeit();
          }
        }
      }
    }
  }

  public synchronized boolean contains(Object subject) {
    return tests.containsKey(subject);
  }

  /** Records that the answer holds only until a moment. */
  public void validUntil(Instant end) {
    long millis = end.toEpochMilli();
    add(end, () -> Optional.of(() -> System.currentTimeMillis() < millis));
  }

  public void validFor(Duration time) {
    validUntil(Instant.now().plus(time));
  }

  /** Records a read that has no test, so that the answer is not cached. */
  public void forfeit() {
    // All threads share UNTRACKED, and would contend for a write.
    if (!forfeited) {
      forfeited = true;
    }
  }

  /** The same clock, of which every reading forfeits. */
  public Clock forfeiting(Clock clock) {
    InstantSource source =
        () -> {
          forfeit();
          return clock.instant();
        };
    return source.withZone(clock.getZone());
  }

  /**
   * A test of whether the answer would still be the same, which never blocks. Empty if the answer
   * must not be cached, as when it read nothing: nothing then shows what it was made from.
   */
  public synchronized Optional<BooleanSupplier> validity() {
    if (forfeited || tests.isEmpty()) {
      return Optional.empty();
    }
    BooleanSupplier[] all = tests.values().toArray(BooleanSupplier[]::new);
    return Optional.of(
        () -> {
          for (BooleanSupplier test : all) {
            if (!test.getAsBoolean()) {
              return false;
            }
          }
          return true;
        });
  }
}
