package dev.tarn.cli.output;

import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.TerminalText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Aligned columns for people to read. No cell is ever cut. */
final class TextTable {
  /** Widths come from the first rows, so that any number can be printed in bounded memory. */
  private static final int ROWS_MEASURED = 1000;

  /** A wider cell pushes the rest of its own row aside, rather than pad every other row. */
  private static final int MAX_WIDTH = 100;

  private static final String GAP = "  ";

  private final Console console;
  private final List<Heading> headings;
  private final int[] widths;
  private final List<List<String>> held = new ArrayList<>();
  private boolean started;

  /** Numbers are aligned to the right. */
  record Heading(String title, boolean numeric) {
    static List<Heading> ofText(List<String> titles) {
      return titles.stream().map(title -> new Heading(title, false)).toList();
    }
  }

  TextTable(Console console, List<Heading> headings) {
    this.console = console;
    this.headings = headings;
    this.widths = new int[headings.size()];
    add(headings.stream().map(Heading::title).toList());
  }

  void add(List<String> cells) {
    List<String> shown = cells.stream().map(TerminalText::harmless).toList();
    if (started) {
      print(shown);
      return;
    }
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(TerminalText.width(shown.get(i)), MAX_WIDTH));
    }
    held.add(shown);
    if (held.size() > ROWS_MEASURED) {
      flush();
    }
  }

  /** Prints what has been held back, which fixes the widths. */
  void flush() {
    if (!started) {
      started = true;
      held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
      held.forEach(this::print);
      held.clear();
    }
  }

  private void print(List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - TerminalText.width(cell)));
      line.append(headings.get(i).numeric() ? padding + cell : cell + padding).append(GAP);
    }
    console.printLine(line.toString().stripTrailing());
  }
}
