package dev.tarn.core.store;

import dev.tarn.api.activity.Event;
import java.util.List;
import java.util.UUID;

/**
 * An entry of the change log. Its {@link Event} is stored, and has the position 0 until it is.
 *
 * @param scope the ids of the stored objects above the event's, from its metalake down
 */
public record LoggedChange(Event event, List<UUID> scope) {
  public LoggedChange {
    scope = List.copyOf(scope);
  }

  public LoggedChange at(long position) {
    return new LoggedChange(
        new Event(
            position,
            event.at(),
            event.user(),
            event.protocol(),
            event.action(),
            event.id(),
            event.object(),
            event.differences()),
        scope);
  }
}
