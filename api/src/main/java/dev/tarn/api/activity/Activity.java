package dev.tarn.api.activity;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The change log, as far as the caller may see its objects. */
public interface Activity {
  /** The most events that one call gives. */
  int MAX_EVENTS = 1000;

  /**
   * The changes to whatever has a name, or had it until it was dropped, and to all that it holds,
   * under any earlier names too; newest first.
   *
   * @param name null for everything
   * @param before the position to start below; 0 for the newest
   */
  Batch history(@Nullable Name name, long before, int limit);

  /**
   * The changes after a position, oldest first.
   *
   * @param after 0 for the oldest that is kept
   * @throws InvalidArgumentException if some that followed it are no longer kept
   */
  Batch changes(long after, int limit);

  /** The position of the newest change. */
  long position();

  /**
   * Some events. There may be fewer than were asked for, even none, and yet more to come.
   *
   * @param position where to go on from
   */
  record Batch(List<Event> events, long position, boolean more) {
    public Batch {
      events = List.copyOf(events);
    }
  }
}
