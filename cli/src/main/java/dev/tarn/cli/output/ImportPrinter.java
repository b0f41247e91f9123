package dev.tarn.cli.output;

import dev.tarn.api.migration.ImportReport;
import dev.tarn.api.migration.ImportReport.Item;
import dev.tarn.api.migration.ImportReport.Outcome;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.TerminalText;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows an import's progress and its report. */
public final class ImportPrinter {

  private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Console console;
  private final OutputFormat format;
  private final boolean dryRun;
  private long settled;
  private long drawnAt = System.nanoTime();

  public ImportPrinter(Console console, OutputFormat format, boolean dryRun) {
    this.console = console;
    this.format = format;
    this.dryRun = dryRun;
  }

  public void advance(Item item) {
    settled++;
    if (System.nanoTime() - drawnAt >= REDRAW_NANOS) {
      drawnAt = System.nanoTime();
      console.showProgress(
          String.format(
              Locale.ROOT, "%s: %,d objects", dryRun ? "Planning" : "Importing", settled));
    }
  }

  /**
   * A person is shown what needs a look, or what a dry run would do. A program gets every object.
   */
  public void print(ImportReport report) {
    console.showProgress("");
    List<Item> shown =
        report.items().stream()
            .filter(item -> format != OutputFormat.TABLE || isNews(item))
            .toList();
    ObjectPrinter printer = new ObjectPrinter(console, format);
    if (format == OutputFormat.TABLE) {
      shown.forEach(this::printLines);
    } else {
      printer.printListing(
          new Listing(
              shown.stream()
                  .map(
                      item ->
                          Row.of(
                              ObjectPrinter.noun(item.kind()),
                              item.name(),
                              item.outcome().name().toLowerCase(Locale.ROOT),
                              item.remarks())),
              Column.of("kind", Type.STRING),
              Column.of("name", Type.STRING),
              Column.of("outcome", Type.STRING),
              Column.of("remarks", Type.array(Type.STRING))));
    }
    console.flush();
    console.remark(
        Stream.of(Outcome.values())
            .filter(outcome -> !report.with(outcome).isEmpty())
            .map(outcome -> report.with(outcome).size() + " " + words(outcome))
            .collect(
                Collectors.joining(
                    ", ", dryRun ? "Nothing was changed. The plan: " : "Objects: ", ".")));
  }

  /** A table's cells would cut the remarks short. */
  private void printLines(Item item) {
    console.printLine(
        TerminalText.harmless(
            "%-10s  %s %s"
                .formatted(words(item.outcome()), ObjectPrinter.noun(item.kind()), item.name())));
    item.remarks()
        .forEach(remark -> console.printLine(" ".repeat(14) + TerminalText.harmless(remark)));
  }

  private boolean isNews(Item item) {
    return !item.remarks().isEmpty()
        || switch (item.outcome()) {
          case CREATED, UPDATED, TAKEN_OVER, EXCLUDED -> dryRun;
          case UNCHANGED -> false;
          case LEFT_OUT, GONE, FAILED -> true;
        };
  }

  private static String words(Outcome outcome) {
    return outcome.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
