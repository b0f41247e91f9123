package dev.tarn.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.activity.Difference;
import dev.tarn.api.activity.Event;
import dev.tarn.api.activity.FileFate;
import dev.tarn.api.activity.Hit;
import dev.tarn.api.activity.Takeover;
import dev.tarn.api.activity.Trash;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.TerminalText;
import dev.tarn.engine.output.CsvLine;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Prints changes, what a search found, and what can be restored. */
public final class ActivityPrinter {
  private final Console console;
  private final OutputFormat format;
  private final ObjectPrinter objects;

  public ActivityPrinter(Console console, OutputFormat format) {
    this.console = console;
    this.format = format;
    this.objects = new ObjectPrinter(console, format);
  }

  public void printHistory(Iterator<Event> events) {
    if (objects.isJson()) {
      new JsonOutput(console, format)
          .printAll(events, (json, event) -> JsonOutput.writeTree(json, json(event)));
    } else {
      printHeading();
      events.forEachRemaining(this::printEvent);
    }
  }

  /** What comes before the first event, if the format has such a thing. */
  public void printHeading() {
    if (format == OutputFormat.CSV) {
      console.printLine(
          CsvLine.of(
              List.of(
                  "position",
                  "at",
                  "user",
                  "protocol",
                  "action",
                  "kind",
                  "metalake",
                  "name",
                  "differences")));
    }
  }

  /** One event that stands by itself: in JSON it is an object, and in no array. */
  public void printEvent(Event event) {
    ObjectRef object = event.object();
    if (objects.isJson()) {
      new JsonOutput(console, format).printOne(json(event), JsonOutput::writeTree);
    } else if (format == OutputFormat.CSV) {
      console.printLine(
          CsvLine.of(
              List.of(
                  Long.toString(event.position()),
                  event.at().toString(),
                  event.user(),
                  event.protocol(),
                  action(event),
                  ObjectPrinter.noun(object.kind()),
                  object.name().prefix(1).last(),
                  object.name().display(),
                  event.differences().stream()
                      .map(Difference::toString)
                      .collect(Collectors.joining("\n")))));
    } else {
      console.printLine(
          TerminalText.harmless(
              "%s  %s  %s %s  by %s through %s"
                  .formatted(
                      event.position(),
                      event.at().truncatedTo(ChronoUnit.SECONDS),
                      action(event),
                      title(object),
                      event.user(),
                      event.protocol())));
      event.differences().forEach(this::printDifference);
    }
  }

  public void printHits(List<Hit> hits) {
    objects.printListing(
        new Listing(
            hits.stream()
                .map(
                    hit ->
                        Row.of(
                            ObjectPrinter.noun(hit.object().kind()),
                            hit.object().name().display(),
                            hit.matches().isEmpty() ? "name" : String.join(", ", hit.matches()),
                            hit.comment())),
            Column.of("kind", Type.STRING),
            Column.of("name", Type.STRING),
            Column.of("matches", Type.STRING),
            Column.of("comment", Type.STRING)));
  }

  public void printDropped(List<Trash.Item> items) {
    objects.printListing(
        new Listing(
            items.stream()
                .map(
                    item ->
                        Row.of(
                            ObjectPrinter.noun(item.object().kind()),
                            item.object().name().display(),
                            item.droppedBy(),
                            item.droppedAt().truncatedTo(ChronoUnit.SECONDS),
                            item.purgeAt() == null
                                ? null
                                : item.purgeAt().truncatedTo(ChronoUnit.SECONDS),
                            item.id().toString())),
            Column.of("kind", Type.STRING),
            Column.of("name", Type.STRING),
            Column.of("dropped_by", Type.STRING),
            Column.of("dropped", Type.TIMESTAMP),
            Column.of("kept_until", Type.TIMESTAMP),
            Column.of("id", Type.STRING)));
  }

  /** Says what was done to an object, by a verb such as "Restored". */
  public void printDone(String verb, ObjectRef object) {
    objects.printOutcome("%s %s.".formatted(verb, title(object)), identify(object));
  }

  /** Says which files a purge deleted, and why the others stay. */
  public void printPurged(ObjectRef object, Trash.Purged purged) {
    objects.printOutcome(
        "Purged %s.".formatted(title(object)),
        identify(object).set("folders", Json.array(purged.folders(), ModelJson::write)));
    console.flush();
    purged.folders().stream()
        .collect(Collectors.groupingBy(Trash.Folder::files, TreeMap::new, Collectors.toList()))
        .forEach(
            (fate, folders) -> {
              String where =
                  folders.get(0).location()
                      + (folders.size() == 1 ? "" : " and %s more".formatted(folders.size() - 1));
              console.remark(
                  fate == FileFate.DELETED
                      ? "Deleted the files in %s.".formatted(where)
                      : "The files in %s stay, because %s.".formatted(where, fate.reason()));
            });
    console.remark("This cannot be undone.");
  }

  /** Prints the bare location, for a script to register elsewhere. */
  public void printUnregistered(Name table, String location) {
    objects.printOutcome(
        location, identify(new ObjectRef(ObjectKind.TABLE, table)).put("location", location));
    console.flush();
    console.remark("Unregistered table %s. Its files stay.".formatted(table.display()));
  }

  public void printTakeover(Takeover takeover) {
    objects.printOutcome(
        "Took over the files of %s object%s."
            .formatted(takeover.objects(), takeover.objects() == 1 ? "" : "s"),
        Json.object()
            .put("objects", takeover.objects())
            .<ObjectNode>set("remarks", Json.strings(takeover.remarks()))
            .set("failures", Json.strings(takeover.failures())));
    console.flush();
    takeover.remarks().forEach(console::remark);
    takeover.failures().forEach(console::remark);
  }

  public void printBackedUp(Path file, long bytes) {
    objects.printOutcome(
        "Wrote a backup of %s bytes to %s.".formatted(bytes, file),
        Json.object().put("file", file.toString()).put("bytes", bytes));
  }

  /** Text of several lines, such as SQL, is shown whole as it was and as it is. */
  private void printDifference(Difference difference) {
    String before = difference.before();
    String after = difference.after();
    List<Difference> parts =
        before != null && after != null && (before + after).contains("\n")
            ? List.of(
                new Difference(difference.aspect(), before, null),
                new Difference(difference.aspect(), null, after))
            : List.of(difference);
    for (Difference part : parts) {
      console.printLine(
          part.toString()
              .replace("\t", "  ")
              .lines()
              .map(TerminalText::harmless)
              .collect(Collectors.joining("\n        ", "    ", "")));
    }
  }

  private static String title(ObjectRef object) {
    Name name = object.name();
    String metalake = name.prefix(1).last();
    return ObjectPrinter.noun(object.kind())
        + " "
        + name.display()
        + (name.size() == 1 || metalake.equals(Tarn.DEFAULT_METALAKE) ? "" : " in " + metalake);
  }

  private static String action(Event event) {
    return event.action().name().toLowerCase(Locale.ROOT);
  }

  private static JsonNode json(Event event) {
    Name name = event.object().name();
    return Json.object()
        .put("position", event.position())
        .put("at", event.at().toString())
        .put("user", event.user())
        .put("protocol", event.protocol())
        .put("action", action(event))
        .put("kind", ObjectPrinter.noun(event.object().kind()))
        .put("metalake", name.prefix(1).last())
        .put("name", name.display())
        .put("id", event.id().toString())
        .set(
            "differences",
            Json.array(
                event.differences(),
                each ->
                    Json.object()
                        .put("aspect", each.aspect())
                        .put("before", each.before())
                        .put("after", each.after())));
  }

  private static ObjectNode identify(ObjectRef object) {
    return Json.object()
        .put("kind", ObjectPrinter.noun(object.kind()))
        .put("name", object.name().display());
  }
}
