package dev.tarn.cli.output;

import static dev.tarn.engine.value.Quantities.count;
import static dev.tarn.engine.value.Quantities.files;
import static dev.tarn.engine.value.Quantities.number;
import static dev.tarn.engine.value.Quantities.size;
import static java.util.stream.Collectors.joining;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.TableHealth;
import dev.tarn.api.maintenance.TableHealth.Advice;
import dev.tarn.api.maintenance.TableHealth.SizeRange;
import dev.tarn.api.maintenance.TableHealth.Space;
import dev.tarn.api.maintenance.TableHealth.Versions;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.IncompleteException;
import dev.tarn.cli.console.TerminalText;
import dev.tarn.cli.output.TextTable.Heading;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Prints one table's health in full, or that of many as a ranking. */
public final class HealthPrinter {
  private static final int BAR_WIDTH = 30;
  private static final List<Column> COLUMNS =
      Stream.of(
              List.of(Column.of("table", Type.STRING)),
              counts("version", "rows", "deleted_rows", "files", "bytes", "versions"),
              List.of(
                  Column.of("oldest_version_at", Type.TIMESTAMP),
                  Column.of("newest_version_at", Type.TIMESTAMP)),
              counts("stored_files", "stored_bytes", "freeable_files", "freeable_bytes"),
              counts("retained_files", "retained_bytes", "waste"),
              List.of(
                  Column.of(
                      "sizes", Type.array(new Type.Struct(counts("from_bytes", "files", "bytes")))),
                  Column.of("commands", Type.array(Type.STRING)),
                  Column.of("notes", Type.array(Type.STRING))))
          .flatMap(List::stream)
          .toList();

  private final Console console;
  private final OutputFormat format;
  private final boolean single;
  private final List<TableHealth> tables = new ArrayList<>();
  private int failed;

  public HealthPrinter(Console console, OutputFormat format, boolean single) {
    this.console = console;
    this.format = format;
    this.single = single;
  }

  private static List<Column> counts(String... names) {
    return Stream.of(names).map(name -> Column.of(name, Type.LONG)).toList();
  }

  public void add(TableHealth health) {
    tables.add(health);
  }

  public void omit(Name table, boolean isFailure, String reason) {
    failed += isFailure ? 1 : 0;
    console.remark(ReportPrinter.omission(table, isFailure, reason));
  }

  public void finish() {
    tables.sort(TableHealth.WORST_FIRST);
    if (format != OutputFormat.TABLE) {
      new RowPrinter(console, format, /* exact= */ true)
          .print(COLUMNS, tables.stream().map(HealthPrinter::row).toList(), single);
    } else {
      if (single) {
        describe(tables.get(0));
      } else {
        rank();
      }
      advise();
    }
    console.flush();
    if (failed > 0) {
      throw new IncompleteException("Could not examine %s.".formatted(count(failed, "table")));
    }
  }

  private static Row row(TableHealth health) {
    Space space = health.space();
    return Row.of(
        health.table().display(),
        health.version(),
        health.rows(),
        health.deletedRows(),
        health.data().files(),
        health.data().bytes(),
        health.versions().count(),
        health.versions().oldest(),
        health.versions().newest(),
        space == null ? null : space.stored().files(),
        space == null ? null : space.stored().bytes(),
        space == null ? null : space.freeable().files(),
        space == null ? null : space.freeable().bytes(),
        space == null ? null : space.retained().files(),
        space == null ? null : space.retained().bytes(),
        health.waste(),
        health.sizes().stream()
            .map(range -> Row.of(range.fromBytes(), range.files().files(), range.files().bytes()))
            .toList(),
        health.advice().stream().map(Advice::command).toList(),
        health.notes());
  }

  private void describe(TableHealth health) {
    ObjectPrinter facts = new ObjectPrinter(console, format);
    facts.printLabelled("Name", health.table().display());
    facts.printLabelled("Rows", number(health.rows()));
    facts.printLabelled("Deleted rows", number(health.deletedRows()));
    facts.printLabelled("Data", files(health.data()));
    facts.printLabelled("Versions", versions(health.versions()));
    Space space = health.space();
    if (space != null) {
      facts.printLabelled("Stored", files(space.stored()) + ", with metadata and old versions");
      facts.printLabelled("Can be freed", files(space.freeable()) + " now");
      if (space.retained().files() > 0) {
        facts.printLabelled(
            "", files(space.retained()) + " once the versions that hold them expire");
      }
    }
    if (health.data().files() > 0) {
      console.printLine("");
      drawSizes(health);
    }
    if (!health.notes().isEmpty()) {
      console.printLine("");
      health.notes().forEach(this::say);
    }
  }

  private static String versions(Versions versions) {
    Instant oldest = versions.oldest();
    Instant newest = versions.newest();
    if (oldest == null || newest == null) {
      return "0";
    }
    return ago(oldest).equals(ago(newest))
        ? number(versions.count()) + ", from " + ago(newest)
        : "%s, the oldest from %s and the newest from %s"
            .formatted(number(versions.count()), ago(oldest), ago(newest));
  }

  private static String ago(Instant time) {
    Duration age = Duration.between(time, Instant.now());
    if (age.toHours() < 2) {
      return age.toMinutes() < 1 ? "just now" : count(age.toMinutes(), "minute") + " ago";
    }
    return (age.toDays() < 2 ? count(age.toHours(), "hour") : count(age.toDays(), "day")) + " ago";
  }

  private void drawSizes(TableHealth health) {
    TextTable table = new TextTable(console, headings("File size", "", "Files", "Size"));
    List<SizeRange> ranges = health.sizes();
    for (int i = 0; i < ranges.size(); i++) {
      FileTotals files = ranges.get(i).files();
      table.add(
          List.of(
              i + 1 < ranges.size() ? "under " + size(ranges.get(i + 1).fromBytes()) : "larger",
              number(files.files()),
              size(files.bytes()),
              "#"
                  .repeat(
                      (int)
                          Math.ceil((double) BAR_WIDTH * files.files() / health.data().files()))));
    }
    table.flush();
  }

  private void rank() {
    TextTable table =
        new TextTable(
            console,
            headings(
                "Table",
                "Run",
                "Rows",
                "Deleted",
                "Files",
                "Size",
                "Versions",
                "Freeable",
                "Retained"));
    for (TableHealth health : tables) {
      Space space = health.space();
      table.add(
          List.of(
              health.table().display(),
              number(health.rows()),
              number(health.deletedRows()),
              number(health.data().files()),
              size(health.data().bytes()),
              number(health.versions().count()),
              space == null ? "" : size(space.freeable().bytes()),
              space == null ? "" : size(space.retained().bytes()),
              health.advice().stream().map(advice -> advice.task().verb()).collect(joining(", "))));
    }
    table.flush();
  }

  /** Columns of numbers between two of text. */
  private static List<Heading> headings(String first, String last, String... numbers) {
    List<Heading> headings = new ArrayList<>(Heading.ofText(List.of(first, last)));
    headings.addAll(1, Stream.of(numbers).map(title -> new Heading(title, true)).toList());
    return headings;
  }

  /** Each reason is a comment on a line of its own, so that all can be pasted at once. */
  private void advise() {
    List<Advice> all = tables.stream().flatMap(health -> health.advice().stream()).toList();
    console.printLine("");
    if (all.isEmpty()) {
      say("There is nothing to run.");
    }
    for (Advice advice : all) {
      say("# " + advice.reason());
      say(advice.command());
    }
  }

  private void say(String line) {
    console.printLine(TerminalText.harmless(line));
  }
}
