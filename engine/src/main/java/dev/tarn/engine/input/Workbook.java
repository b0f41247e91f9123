package dev.tarn.engine.input;

import dev.tarn.api.error.InvalidArgumentException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** An open Excel workbook, and the rows of the sheet that is to be read. */
final class Workbook implements Closeable {
  private static final int MAX_ROWS = 1 << 20;

  private final String file;
  private final ReadableWorkbook book;
  private final SheetCells cells;
  private final Sheet sheet;
  private final Iterator<Row> rows;
  private final List<String> remarks = new ArrayList<>();
  private long line;

  private interface Step<T extends @Nullable Object> {
    T run() throws IOException;
  }

  Workbook(Input input, WorkbookArchive archive) throws IOException {
    file = input.name();
    book =
        library(
            () ->
                new ReadableWorkbook(
                    input.file().toFile(), new ReadingOptions(archive.hasStyles(), false)));
    try {
      cells = new SheetCells(book.isDate1904(), archive.awaitsCalculation());
      sheet = choose(input.options().sheet);
      rows = library(() -> sheet.openStream().iterator());
    } catch (RuntimeException e) {
      book.close();
      throw e;
    }
  }

  private Sheet choose(@Nullable String wanted) {
    List<Sheet> all = book.getSheets().toList();
    if (wanted != null) {
      return Stream.concat(
              all.stream().filter(each -> each.getName().equalsIgnoreCase(wanted)),
              all.stream().filter(each -> String.valueOf(each.getIndex() + 1).equals(wanted)))
          .findFirst()
          .orElseThrow(
              () ->
                  new InvalidArgumentException(
                      "%s has no sheet '%s'. Give --sheet one of %s."
                          .formatted(file, wanted, names(all))));
    }
    List<Sheet> filled =
        all.stream()
            .filter(each -> each.getVisibility() == SheetVisibility.VISIBLE && hasCells(each))
            .toList();
    List<Sheet> tables =
        filled.size() > 1 ? filled.stream().filter(this::hasTable).toList() : List.of();
    if (tables.size() == 1) {
      remarks.add(
          "Read sheet '%s' of %s, the only one that holds a table. --sheet names another."
              .formatted(tables.get(0).getName(), file));
      return tables.get(0);
    }
    if (filled.size() != 1) {
      throw new InvalidArgumentException(
          filled.isEmpty()
              ? "There is nothing in the visible sheets of %s. --sheet names a hidden one."
                  .formatted(file)
              : "%s has the sheets %s. Say which with --sheet.".formatted(file, names(filled)));
    }
    return filled.get(0);
  }

  private boolean hasCells(Sheet candidate) {
    return hasBlock(candidate, 1);
  }

  /** A cover or a page of notes has no two rows of two cells. */
  private boolean hasTable(Sheet candidate) {
    return hasBlock(candidate, 2);
  }

  private boolean hasBlock(Sheet candidate, int size) {
    return library(
        () -> {
          try (Stream<Row> all = candidate.openStream()) {
            return all.filter(row -> filledCells(row) >= size).limit(size).count() == size;
          }
        });
  }

  private static long filledCells(Row row) {
    return row.stream().filter(cell -> cell != null && !cell.getText().isEmpty()).count();
  }

  List<String> remarks() {
    return remarks;
  }

  private static String names(List<Sheet> sheets) {
    return sheets.stream()
        .map(each -> "'" + each.getName() + "'")
        .collect(Collectors.joining(", "));
  }

  /** What to call the sheet in a message. */
  String name() {
    return "sheet '%s' of %s".formatted(sheet.getName(), file);
  }

  /** The next row that has anything in it, or null at the end. */
  @Nullable SheetRow next() {
    while (library(rows::hasNext)) {
      Row row = rows.next();
      // A row need not state its number.
      line = Math.max(line + 1, row.getRowNum());
      if (line > MAX_ROWS) {
        throw WorkbookArchive.damaged(file, null);
      }
      SheetRow read = cells.row(line, row);
      if (read.texts().length > 0) {
        return read;
      }
    }
    return null;
  }

  /** The library meets a faulty file with exceptions of many kinds. */
  private <T extends @Nullable Object> T library(Step<T> step) {
    try {
      return step.run();
    } catch (IOException | RuntimeException e) {
      throw WorkbookArchive.damaged(file, e);
    }
  }

  @Override
  public void close() throws IOException {
    book.close();
  }
}
