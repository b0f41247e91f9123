package dev.tarn.engine.input;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.engine.input.SheetRow.Kind;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over a sheet of an Excel workbook. Its lines are the sheet's rows. */
final class SheetRecords extends GridRecords {
  private final Input input;
  private final List<String> expected;
  private final Workbook workbook;

  /** Rows that have been taken from the workbook, and are still to come. */
  private final Deque<SheetRow> taken;

  /** The columns that have a number or a boolean in their first rows. */
  private final BitSet withNumbers = new BitSet();

  private final int width;
  private long nextLine;

  static SheetRecords open(Input input, List<String> expected) throws IOException {
    Workbook workbook = new Workbook(input, input.archive());
    try {
      int from = requireNonNullElse(input.options().headerLine, 0);
      List<SheetRow> first = new ArrayList<>();
      for (SheetRow row; first.size() < GridSample.MAX_ROWS && (row = workbook.next()) != null; ) {
        if (row.line() >= from) {
          first.add(row);
        }
      }
      if (first.isEmpty()) {
        throw new InvalidArgumentException(
            "There is nothing in %s from line %s on."
                .formatted(workbook.name(), Math.max(from, 1)));
      }
      return new SheetRecords(input, expected, workbook, first);
    } catch (RuntimeException e) {
      workbook.close();
      throw e;
    }
  }

  private SheetRecords(
      Input input, List<String> expected, Workbook workbook, List<SheetRow> first) {
    super(
        workbook.name(),
        input.options(),
        new Header(workbook.name(), input.options(), sample(first), expected, ""));
    this.input = input;
    this.expected = expected;
    this.workbook = workbook;
    width = width(first);
    nextLine = line();
    taken = new ArrayDeque<>(first);
    taken.removeIf(row -> row.line() < nextLine);
    start();
    for (SheetRow row : taken) {
      IntStream.range(0, row.kinds().length)
          .filter(i -> row.kinds()[i] == Kind.LITERAL)
          .forEach(withNumbers::set);
    }
  }

  private static int width(List<SheetRow> rows) {
    return rows.stream().mapToInt(row -> row.texts().length).max().orElseThrow();
  }

  private static GridSample sample(List<SheetRow> rows) {
    int width = width(rows);
    List<GridSample.Line> lines = new ArrayList<>();
    long previous = rows.get(0).line() - 1;
    for (SheetRow row : rows) {
      @Nullable String[] texts = Arrays.copyOf(row.texts(), width);
      List<String> fields =
          IntStream.range(0, width)
              .mapToObj(i -> requireNonNullElse(texts[i], "").strip())
              .toList();
      lines.add(new GridSample.Line(row.line(), fields, row.line() > previous + 1));
      previous = row.line();
    }
    return new GridSample(lines);
  }

  /** A sheet leaves out its empty rows and the empty ends of others. This puts them back. */
  @Override
  @Nullable Fields read() {
    SheetRow row = taken.isEmpty() ? workbook.next() : taken.removeFirst();
    if (row == null) {
      return null;
    }
    if (row.line() > nextLine) {
      taken.addFirst(row);
      row = SheetRow.empty(nextLine);
    }
    nextLine++;
    int length = Math.max(width, row.texts().length);
    Kind[] kinds = Arrays.copyOf(row.kinds(), length);
    // Among numbers, a text such as 1.234,50 is one that the spreadsheet did not understand.
    withNumbers.stream().filter(i -> kinds[i] == Kind.TEXT).forEach(i -> kinds[i] = Kind.SPELLED);
    return new SheetRow(row.line(), Arrays.copyOf(row.texts(), length), kinds, row.addsUp());
  }

  @Override
  GridRecords again() {
    try {
      return open(input, expected);
    } catch (IOException e) {
      throw input.unreadable(e);
    }
  }

  @Override
  boolean emptyIsNull() {
    return true;
  }

  @Override
  boolean hasFullRows() {
    return false;
  }

  @Override
  String adviceOnSurplus(@Nullable String[] fields) {
    return "Clear that cell, or give its column a name.";
  }

  /** As between semicolons, nothing speaks against a decimal comma. */
  @Override
  public char delimiter() {
    return ';';
  }

  @Override
  public List<String> remarks() {
    return Stream.concat(workbook.remarks().stream(), super.remarks().stream()).toList();
  }

  @Override
  public void close() {
    input.release(workbook);
  }
}
