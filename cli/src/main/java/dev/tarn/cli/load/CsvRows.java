package dev.tarn.cli.load;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.cli.value.BadValueException;
import dev.tarn.cli.value.ValueParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a CSV input, in the shape of a table's columns. They are read as they are asked for,
 * and a bad one is an exception that names its line and column.
 */
final class CsvRows implements Iterator<Row> {
  private final CsvRecords records;
  private final List<Column> columns;

  /** For each field of a record, the index of its column. */
  private final List<Integer> targets = new ArrayList<>();

  private @Nullable Row upcoming;
  private boolean ended;
  private long emptyRows;

  /** Reads the header, and matches it to the columns by name. */
  CsvRows(Input input, List<Column> columns) {
    this.records = new CsvRecords(input);
    this.columns = columns;
    for (String name : records.header()) {
      int target = indexOf(name);
      if (targets.contains(target)) {
        throw records.error("The header names the column '%s' twice.".formatted(name));
      }
      targets.add(target);
    }
    List<Column> required = absent().stream().filter(column -> !column.nullable()).toList();
    if (!required.isEmpty()) {
      throw records.error(
          "The header lacks %s, which must not be null.".formatted(names(required)));
    }
  }

  /** An exact match is best. Otherwise case and padding may differ, if that leaves no doubt. */
  private int indexOf(String name) {
    List<Integer> similar = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equals(name)) {
        return i;
      }
      if (columns.get(i).name().equalsIgnoreCase(name.strip())) {
        similar.add(i);
      }
    }
    if (similar.size() != 1) {
      records.requireCommas();
      throw records.error(
          "The header has '%s', but the table's columns are %s.".formatted(name, names(columns)));
    }
    return similar.get(0);
  }

  private List<Column> absent() {
    return IntStream.range(0, columns.size())
        .filter(index -> !targets.contains(index))
        .mapToObj(columns::get)
        .toList();
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(Column::quotedName).collect(Collectors.joining(", "));
  }

  @Override
  public boolean hasNext() {
    if (upcoming == null && !ended) {
      @Nullable String[] fields = records.next();
      ended = fields == null;
      upcoming = fields == null ? null : row(fields);
    }
    return upcoming != null;
  }

  @Override
  public Row next() {
    Row row = hasNext() ? upcoming : null;
    if (row == null) {
      throw new NoSuchElementException();
    }
    upcoming = null;
    return row;
  }

  private Row row(@Nullable String[] fields) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int field = 0; field < fields.length; field++) {
      int target = targets.get(field);
      values[target] = value(field, fields[field], columns.get(target));
    }
    if (values[targets.get(0)] == null && Arrays.stream(values).allMatch(Objects::isNull)) {
      emptyRows++;
    }
    return Row.of(values);
  }

  private @Nullable Object value(int field, @Nullable String text, Column column) {
    // Some programs quote every field, and so write a missing number as "".
    if (text == null || (text.isBlank() && !ValueParser.hasEmptyValue(column.type()))) {
      if (!column.nullable()) {
        throw records.error(field, "The field is empty, but the column is NOT NULL.");
      }
      return null;
    }
    try {
      return ValueParser.parse(text, column.type());
    } catch (BadValueException e) {
      throw records.error(field, String.valueOf(e.getMessage()));
    }
  }

  /** Reads all that is left, only to see that it is sound. */
  void check() {
    forEachRemaining(row -> {});
  }

  /** What the user should know about the nulls in the rows read so far. */
  List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    List<Column> absent = absent();
    if (!absent.isEmpty()) {
      remarks.add("Not in the header, and so null in these rows: " + names(absent) + ".");
    }
    if (emptyRows > 0) {
      remarks.add("Rows with every field empty, and so null throughout: " + emptyRows + ".");
    }
    return remarks;
  }
}
