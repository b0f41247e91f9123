package dev.tarn.core.store;

import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.UnavailableException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps "unavailable" meaning that nothing was changed, since clients repeat such a request. A
 * request may read or write again after its change is made, and lose the store in between.
 */
public final class ChangeWatch {
  private static final ThreadLocal<@Nullable ChangeWatch> WATCHING = new ThreadLocal<>();

  private boolean changed;

  private ChangeWatch() {}

  /** Runs a request on this thread. */
  public static <T> T over(Supplier<T> request) {
    ChangeWatch watch = new ChangeWatch();
    WATCHING.set(watch);
    try {
      return request.get();
    } catch (UnavailableException e) {
      throw watch.changed
          ? new OutcomeUnknownException(
              "The request was cut short, and all or part of its change may have been made. Load the object to see. "
                  + e.getMessage(),
              e)
          : e;
    } finally {
      WATCHING.remove();
    }
  }

  /** Says that this thread has made a change that others can see. */
  public static void changed() {
    ChangeWatch watch = WATCHING.get();
    if (watch != null) {
      watch.changed = true;
    }
  }
}
