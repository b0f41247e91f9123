package dev.tarn.server.protocol.ui;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import dev.tarn.api.activity.Event;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.server.http.Reply;
import java.util.ArrayList;
import java.util.List;

/** The first page: how to begin, and what changed last. */
final class HomePage {
  private static final ObjectRef FIRST_SCHEMA =
      Kinds.container(Name.of(Tarn.DEFAULT_METALAKE, "main", "default"));

  private HomePage() {}

  static Reply show(UiRequest request) {
    Tarn tarn = request.tarn();
    List<Block.Card> cards = new ArrayList<>();
    if (isVisible(tarn, FIRST_SCHEMA)) {
      cards.add(
          card(
              "Upload a file",
              FIRST_SCHEMA,
              "/upload",
              "Make a table from CSV, JSON or Parquet. You see the columns first."));
      cards.add(
          card(
              "Connect an engine",
              Kinds.container(FIRST_SCHEMA.name().parent()),
              "?tab=connect",
              "Settings to paste into Spark, Flink, Trino and PyIceberg."));
    }
    tarn.metalakes()
        .list(new PageRequest(null, 1))
        .items()
        .forEach(
            metalake -> {
              ObjectRef usual = Kinds.container(FIRST_SCHEMA.name().prefix(1));
              cards.add(
                  card(
                      "Add a catalog",
                      isVisible(tarn, usual) ? usual : Kinds.container(metalake.name()),
                      "/new-catalog",
                      "One of Tarn's own, or a metastore, a database or Kafka that you have."));
            });
    List<Event> events =
        tarn.activity().history(null, 0, 100).events().stream()
            .filter(
                event -> Kinds.hasPage(event.object().kind()) && !event.protocol().equals("system"))
            .limit(15)
            .toList();
    List<Block> blocks = new ArrayList<>();
    blocks.add(
        cards.isEmpty()
            ? new Block.Note("You are not a user of any metalake yet. Ask an administrator.")
            : new Block.Cards(cards));
    if (!events.isEmpty()) {
      blocks.add(new Block.Heading("Latest changes"));
      blocks.add(HistoryTab.summary(events));
    }
    return request.show(
        Screen.at(null, events.isEmpty() ? "Welcome to Tarn" : "Your lakehouse", blocks));
  }

  private static Block.Card card(String title, ObjectRef object, String suffix, String text) {
    return new Block.Card(Link.to(title, Link.address(object) + suffix), text);
  }

  private static boolean isVisible(Tarn tarn, ObjectRef object) {
    try {
      Kinds.load(tarn, object);
      return true;
    } catch (ForbiddenException | NotFoundException | NotInUseException e) {
      return false;
    }
  }
}
