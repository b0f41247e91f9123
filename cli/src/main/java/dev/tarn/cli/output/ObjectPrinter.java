package dev.tarn.cli.output;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.maintenance.TableSize;
import dev.tarn.api.rows.Changed;
import dev.tarn.api.rows.TableRows.Appended;
import dev.tarn.api.rows.TableRows.Restored;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.TerminalText;
import dev.tarn.cli.output.Presentation.Fact;
import dev.tarn.cli.output.TextTable.Heading;
import dev.tarn.engine.output.CsvLine;
import dev.tarn.engine.value.Quantities;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints objects, and what was done to them. */
public final class ObjectPrinter {
  private static final int LABEL_WIDTH = 16;

  private final Console console;
  private final OutputFormat format;

  public ObjectPrinter(Console console, OutputFormat format) {
    this.console = console;
    this.format = format;
  }

  public <T extends ObjectInfo> void print(Presentation<T> kind, T object) {
    if (isJson()) {
      new JsonOutput(console, format).printOne(kind.json(object), JsonOutput::writeTree);
    } else if (format == OutputFormat.CSV) {
      printAll(kind, List.of(object));
    } else {
      describe(kind, object, Map.of());
    }
  }

  public <T extends ObjectInfo> void printAll(Presentation<T> kind, List<T> objects) {
    if (isJson()) {
      new JsonOutput(console, format)
          .printAll(objects.stream().map(kind::json).iterator(), JsonOutput::writeTree);
      return;
    }
    List<Fact<T>> facts = kind.facts().stream().filter(Fact::listed).toList();
    List<String> labels = facts.stream().map(Fact::label).toList();
    if (format == OutputFormat.CSV) {
      console.printLine(CsvLine.of(labels));
      for (T object : objects) {
        console.printLine(
            CsvLine.of(facts.stream().map(fact -> fact.value().apply(object)).toList()));
      }
      return;
    }
    TextTable table = new TextTable(console, Heading.ofText(labels));
    for (T object : objects) {
      table.add(
          facts.stream()
              .map(fact -> Objects.requireNonNullElse(fact.value().apply(object), ""))
              .toList());
    }
    table.flush();
  }

  /** Prints those that are not null. In JSON a label is in lower case, with underscores. */
  void printFacts(Map<String, @Nullable Object> facts) {
    Map<String, Object> known = new LinkedHashMap<>();
    facts.forEach(
        (label, value) -> {
          if (value != null) {
            known.put(
                label,
                value instanceof Number
                    ? value
                    : String.valueOf(
                        value instanceof Instant time
                            ? time.truncatedTo(ChronoUnit.SECONDS)
                            : value));
          }
        });
    if (isJson()) {
      ObjectNode json = Json.object();
      known.forEach(
          (label, value) ->
              json.set(label.toLowerCase(Locale.ROOT).replace(' ', '_'), ModelJson.write(value)));
      new JsonOutput(console, format).printOne(json, JsonOutput::writeTree);
    } else if (format == OutputFormat.CSV) {
      console.printLine(CsvLine.of(List.copyOf(known.keySet())));
      console.printLine(CsvLine.of(known.values().stream().map(Object::toString).toList()));
    } else {
      known.forEach(
          (label, value) -> {
            List<String> lines = value.toString().lines().toList();
            for (int i = 0; i < lines.size(); i++) {
              printLabelled(i == 0 ? label : "", lines.get(i));
            }
          });
    }
  }

  public void printListing(Listing listing) {
    new RowPrinter(console, format, /* exact= */ true).print(listing, Long.MAX_VALUE);
  }

  /** What the commands call a kind of object. */
  static String noun(ObjectKind kind) {
    return kind == ObjectKind.FILESET ? "volume" : kind.noun();
  }

  public void printCopied(List<String> files) {
    printOutcome(
        "Wrote %s.".formatted(files.size() == 1 ? files.get(0) : files.size() + " files"),
        JsonNodeFactory.instance.objectNode().set("files", Json.strings(files)));
  }

  public void printDeleted(ObjectKind kind, Name name) {
    printOutcome(
        "Deleted %s %s.".formatted(noun(kind), name.display()),
        JsonNodeFactory.instance.objectNode());
  }

  public void printInUse(ObjectKind kind, Name name, boolean inUse) {
    printOutcome(
        "%s %s %s.".formatted(inUse ? "Enabled" : "Disabled", kind.noun(), name.display()),
        JsonNodeFactory.instance.objectNode().put("in_use", inUse));
  }

  public void printAppended(Name table, Appended appended) {
    printOutcome(
        sentence(table, appended),
        JsonNodeFactory.instance
            .objectNode()
            .put("rows", appended.rows())
            .put("version", appended.version()));
  }

  public void printChanged(Name table, Changed changed) {
    printOutcome(
        "Inserted %s, updated %s and deleted %s of the rows of %s, which is at version %s."
            .formatted(
                changed.inserted(),
                changed.updated(),
                changed.deleted(),
                table.display(),
                changed.version()),
        JsonNodeFactory.instance
            .objectNode()
            .put("inserted", changed.inserted())
            .put("updated", changed.updated())
            .put("deleted", changed.deleted())
            .put("version", changed.version()));
  }

  public void printRestored(Name table, Restored restored) {
    printOutcome(
        restored.from() == restored.version()
            ? "%s is at version %s already.".formatted(table.display(), restored.version())
            : "Restored %s to the rows of version %s. It is now at version %s."
                .formatted(table.display(), restored.from(), restored.version()),
        JsonNodeFactory.instance
            .objectNode()
            .put("from", restored.from())
            .put("version", restored.version()));
  }

  public void printPartitions(String verb, Name table, List<String> names) {
    ObjectNode json = Json.object().put("table", table.display());
    printOutcome(
        "%s %s partition%s of %s."
            .formatted(verb, names.size(), names.size() == 1 ? "" : "s", table.display()),
        json.set(verb.toLowerCase(Locale.ROOT), Json.strings(names)));
  }

  public void printExported(String file, long rows) {
    printOutcome(
        "Wrote %s %s to %s.".formatted(rows, rows == 1 ? "row" : "rows", file),
        JsonNodeFactory.instance.objectNode().put("rows", rows));
  }

  /** What an append did, in words. */
  public static String sentence(Name table, Appended appended) {
    return "Wrote %s %s to %s, which is at version %s."
        .formatted(
            appended.rows(),
            appended.rows() == 1 ? "row" : "rows",
            table.display(),
            appended.version());
  }

  void printOutcome(String sentence, ObjectNode json) {
    if (isJson()) {
      new JsonOutput(console, format).printOne(json, JsonOutput::writeTree);
    } else if (format == OutputFormat.CSV) {
      console.remark(sentence);
    } else {
      console.printLine(TerminalText.harmless(sentence));
    }
  }

  boolean isJson() {
    return switch (format) {
      case JSON, JSON_PRETTY, JSON_LINES -> true;
      case TABLE, CSV -> false;
    };
  }

  /** Describes a table to a person, with its size. */
  public void describe(TableInfo table, TableSize size) {
    Map<String, String> headline = new LinkedHashMap<>();
    headline.put("Rows", (size.exact() ? "" : "at most ") + Quantities.number(size.rows()));
    headline.put("Data", Quantities.files(size.files()));
    describe(Presentation.TABLE, table, headline);
  }

  private <T extends ObjectInfo> void describe(
      Presentation<T> kind, T object, Map<String, String> more) {
    for (Fact<T> fact : kind.facts()) {
      String value = fact.value().apply(object);
      if (value != null) {
        printLabelled(fact.label(), value);
      }
    }
    more.forEach(this::printLabelled);
    String label = "Properties";
    for (var property : object.properties().entrySet()) {
      printLabelled(label, property.getKey() + " = " + property.getValue());
      label = "";
    }
    List<Column> columns = kind.columns(object);
    if (!columns.isEmpty()) {
      console.printLine("");
      printColumns(columns);
    }
    if (object instanceof ViewInfo view) {
      view.query().representations().forEach(each -> printCode(each.dialect(), each.sql()));
    }
    if (object instanceof FunctionInfo function) {
      function.definition().overloads().forEach(this::printBodies);
    }
  }

  private void printBodies(Overload overload) {
    for (Implementation body : overload.implementations()) {
      printCode(
          "%s, in %s for %s"
              .formatted(Presentation.signature(overload), body.language(), body.engine()),
          String.valueOf(body.code() == null ? body.entryPoint() : body.code()));
    }
  }

  private void printCode(String title, String code) {
    console.printLine("");
    console.printLine("-- " + TerminalText.harmless(title));
    code.lines()
        .forEach(line -> console.printLine(TerminalText.harmless(line.replace("\t", "  "))));
  }

  void printLabelled(String label, String value) {
    console.printLine(
        label + " ".repeat(LABEL_WIDTH - label.length()) + TerminalText.harmless(value));
  }

  private void printColumns(List<Column> columns) {
    TextTable table =
        new TextTable(console, Heading.ofText(List.of("Column", "Type", "Nullable", "Comment")));
    for (Column column : columns) {
      table.add(
          List.of(
              column.name(),
              column.type().toString(),
              column.nullable() ? "yes" : "no",
              Objects.requireNonNullElse(column.comment(), "")));
    }
    table.flush();
  }
}
