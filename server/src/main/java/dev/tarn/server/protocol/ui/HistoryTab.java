package dev.tarn.server.protocol.ui;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.activity.Activity;
import dev.tarn.api.activity.Event;
import java.util.List;
import java.util.Locale;

/** The change log of an object and of all that it holds. */
final class HistoryTab {
  private static final int PAGE = 50;

  private HistoryTab() {}

  static List<Block> of(UiRequest request, ObjectRef object) {
    Activity.Batch batch =
        request.tarn().activity().history(object.name(), request.call().count("before"), PAGE);
    List<List<Cell>> rows =
        batch.events().stream()
            .map(
                event ->
                    List.of(
                        Cell.styled(
                            Cell.time(event.at()) + "\n" + who(event).text(), "quiet lines"),
                        Cell.of(
                            event.object().equals(object)
                                ? action(event)
                                : action(event) + " " + event.object()),
                        Cell.of(Diff.of(event.differences()))))
            .toList();
    return List.of(
        Block.Grid.of(
            List.of("When and who", "What", "Differences"), rows, "No changes are on record."),
        new Block.Links(
            batch.more()
                ? List.of(
                    Link.to(
                        "Older", Link.address(object) + "?tab=history&before=" + batch.position()))
                : List.of()));
  }

  /** Events without their differences. */
  static Block summary(List<Event> events) {
    return Block.Grid.of(
        List.of("Object", "What", "Who", "When"),
        events.stream()
            .map(
                event -> {
                  String name = event.object().name().display();
                  boolean gone =
                      event.action() == Event.Action.DROP || event.action() == Event.Action.PURGE;
                  return List.of(
                      gone ? Cell.of(name) : Cell.of(name, event.object()),
                      Cell.styled(action(event) + " " + event.object().kind().noun(), "tight"),
                      who(event),
                      Cell.of(event.at()));
                })
            .toList(),
        "");
  }

  private static Cell who(Event event) {
    return Cell.styled(event.user() + " (" + event.protocol() + ")", "tight");
  }

  private static String action(Event event) {
    return event.action().name().toLowerCase(Locale.ROOT);
  }
}
