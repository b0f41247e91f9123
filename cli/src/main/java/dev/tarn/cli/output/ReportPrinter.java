package dev.tarn.cli.output;

import static dev.tarn.engine.value.Quantities.count;
import static dev.tarn.engine.value.Quantities.files;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.IncompleteException;
import dev.tarn.cli.console.TerminalText;
import java.util.ArrayList;
import java.util.List;

/** Prints what a task did: for people as each table is done, and for programs at the end. */
public final class ReportPrinter {
  private static final List<Column> COLUMNS =
      List.of(
          Column.of("table", Type.STRING),
          Column.of("outcome", Type.STRING),
          Column.of("files_before", Type.LONG),
          Column.of("bytes_before", Type.LONG),
          Column.of("files_after", Type.LONG),
          Column.of("bytes_after", Type.LONG),
          Column.of("version", Type.LONG),
          Column.of("notes", Type.array(Type.STRING)));

  private final Console console;
  private final OutputFormat format;
  private final MaintenanceTask task;
  private final boolean single;
  private final String verb;
  private final String done;
  private final List<Row> rows = new ArrayList<>();
  private FileTotals before = FileTotals.NONE;
  private FileTotals after = FileTotals.NONE;
  private int skipped;
  private int failed;

  /** A table is {@code single} if the user has named it, rather than its schema or catalog. */
  public ReportPrinter(Console console, OutputFormat format, MaintenanceTask task, boolean single) {
    this.console = console;
    this.format = format;
    this.task = task;
    this.single = single;
    this.verb = task.verb();
    this.done =
        task instanceof Optimize ? "Optimized" : task instanceof Vacuum ? "Vacuumed" : "Analyzed";
  }

  public void add(Name table, MaintenanceReport report) {
    if (report.outcome() == Outcome.SKIPPED) {
      omit(table, false, String.join(" ", report.notes()));
      return;
    }
    before = before.plus(report.before());
    after = after.plus(report.after());
    rows.add(
        Row.of(
            table.display(),
            report.outcome().name(),
            report.before().files(),
            report.before().bytes(),
            report.after().files(),
            report.after().bytes(),
            report.version(),
            report.notes()));
    String change = change(report.before(), report.after());
    say(
        report.outcome() == Outcome.NOTHING_TO_DO
            ? "Nothing to %s in %s: %s.".formatted(verb, table.display(), change)
            : "%s %s: %s.%s"
                .formatted(
                    task.dryRun() ? "Would " + verb : done,
                    table.display(),
                    change,
                    report.version() == null ? "" : " It is at version " + report.version() + "."));
    report.notes().forEach(note -> say("  " + note));
  }

  /** The one table that the user has named fails the command, even if it is only skipped. */
  public void omit(Name table, boolean isFailure, String reason) {
    String sentence = omission(table, isFailure, reason);
    if (single) {
      throw new IncompleteException(sentence);
    }
    failed += isFailure ? 1 : 0;
    skipped += isFailure ? 0 : 1;
    String outcome = isFailure ? "FAILED" : Outcome.SKIPPED.name();
    rows.add(Row.of(table.display(), outcome, null, null, null, null, null, List.of(reason)));
    console.remark(sentence);
  }

  static String omission(Name table, boolean isFailure, String reason) {
    return "%s %s. %s".formatted(isFailure ? "Failed on" : "Skipped", table.display(), reason);
  }

  public void finish() {
    if (format != OutputFormat.TABLE) {
      new RowPrinter(console, format, /* exact= */ true).print(COLUMNS, rows, single);
    } else if (!single) {
      say(
          "In all, %s: %s.%s"
              .formatted(
                  count(rows.size() - skipped - failed, "table"),
                  change(before, after),
                  skipped == 0 ? "" : " Skipped %s more.".formatted(skipped)));
    }
    console.flush();
    if (failed > 0) {
      throw new IncompleteException(
          "Could not %s %s of %s.".formatted(verb, failed, count(rows.size(), "table")));
    }
  }

  private String change(FileTotals from, FileTotals to) {
    return from.equals(to) || task instanceof Analyze
        ? files(from)
        : "%s before, %s after".formatted(files(from), files(to));
  }

  private void say(String line) {
    if (format == OutputFormat.TABLE) {
      console.printLine(TerminalText.harmless(line));
      console.flush();
    }
  }
}
