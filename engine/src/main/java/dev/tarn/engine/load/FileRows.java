package dev.tarn.engine.load;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.input.FieldNames;
import dev.tarn.engine.input.Input;
import dev.tarn.engine.input.RawValue;
import dev.tarn.engine.input.Records;
import dev.tarn.engine.input.Suggestion;
import dev.tarn.engine.value.BadValueException;
import dev.tarn.engine.value.ColumnDefaults;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one file, in the shape of a table's columns. They are read as they are asked for, and
 * a bad one is an exception that names its line and column.
 */
final class FileRows implements AutoCloseable {
  private final Input input;
  private final List<Column> columns;
  private final List<String> columnNames;
  private final Records records;
  private final Conventions conventions;
  private final CellValues values;

  /** For each field of a record, the index of its column, or -1 if it is left out. */
  private final List<Integer> targets = new ArrayList<>();

  private final BitSet given = new BitSet();
  private final List<String> ignored = new ArrayList<>();

  /** What each row starts as: nulls, and the values in the names of the file's folders. */
  private final @Nullable Object[] template;

  /** The columns that have a default and no folder, and those defaults that have been needed. */
  private final List<Integer> defaulted;

  private final Map<Integer, @Nullable Object> defaults = new HashMap<>();

  private boolean hasRows;
  private long paddedTexts;

  /** The names that the fields of the input itself should have. */
  static List<String> expected(Input input, List<String> columnNames) {
    List<String> inFolders = List.copyOf(input.folderValues().keySet());
    return columnNames.stream().filter(name -> FieldNames.indexOf(name, inFolders) < 0).toList();
  }

  FileRows(Input input, List<Column> columns) {
    this.input = input;
    this.columns = columns;
    columnNames = columns.stream().map(Column::name).toList();
    template = new Object[columns.size()];
    List<String> expected = expected(input, columnNames);
    records = input.records(expected);
    conventions =
        new Conventions(
                input.options(),
                records.delimiter(),
                () -> input.records(expected),
                holding(CellValues.NUMBERS),
                holding(CellValues.DATES))
            .withAmounts();
    values = new CellValues(conventions);
    try {
      input.folderValues().forEach(this::takeFromFolder);
      defaulted =
          IntStream.range(0, columns.size())
              .filter(i -> !given.get(i) && columns.get(i).defaultValue() != null)
              .boxed()
              .toList();
      matchHeader();
    } catch (RuntimeException e) {
      records.close();
      throw e;
    }
  }

  private Predicate<String> holding(Set<Type.Kind> kinds) {
    Map<String, Boolean> known = new HashMap<>();
    return name ->
        known.computeIfAbsent(
            name,
            unknown -> {
              int index = FieldNames.indexOf(name, columnNames);
              return index >= 0 && kinds.contains(columns.get(index).type().kind());
            });
  }

  private void takeFromFolder(String name, @Nullable RawValue cell) {
    int target = target(name);
    if (target >= 0 && cell != null) {
      try {
        template[target] = values.value(-1 - target, cell, columns.get(target).type());
      } catch (BadValueException | AmbiguousException e) {
        throw new InvalidArgumentException(
            "The folder of %s, column '%s': %s".formatted(input.name(), name, e.getMessage()), e);
      }
    }
  }

  private void matchHeader() {
    for (String name : records.names()) {
      int target = target(name);
      if (target >= 0 && targets.contains(target)) {
        throw records.error("The header names the column '%s' twice.".formatted(name));
      }
      targets.add(target);
    }
    List<Column> required =
        absent().stream()
            .filter(column -> !column.nullable() && column.defaultValue() == null)
            .toList();
    if (!targets.isEmpty() && !required.isEmpty()) {
      throw records.error(
          "The header lacks %s, which must not be null.".formatted(names(required)));
    }
  }

  private int target(String name) {
    int index = FieldNames.indexOf(name, columnNames);
    if (index >= 0) {
      given.set(index);
    } else if (input.options().ignoresUnknown()) {
      ignored.add(name);
    } else {
      boolean noneMatch =
          records.names().stream().allMatch(other -> FieldNames.indexOf(other, columnNames) < 0);
      throw records.error(
          "The file has '%s', but the table's columns are %s.%s --ignore_unknown leaves it out, and table write --evolve adds it.%s"
              .formatted(
                  name,
                  names(columns),
                  Suggestion.question(name, columnNames),
                  noneMatch ? " For CSV without a header, give --header_line 0." : ""));
    }
    return index;
  }

  private List<Column> absent() {
    return IntStream.range(0, columns.size())
        .filter(index -> !given.get(index))
        .mapToObj(columns::get)
        .toList();
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(Column::quotedName).collect(Collectors.joining(", "));
  }

  /** The next row, or null at the end. */
  @Nullable Row next() {
    @Nullable RawValue[] cells = records.next();
    if (cells == null) {
      return null;
    }
    hasRows = true;
    while (targets.size() < cells.length) {
      targets.add(target(records.names().get(targets.size())));
    }
    if (given.isEmpty() && !ignored.isEmpty()) {
      throw records.error("No field is one of the table's columns, %s.".formatted(names(columns)));
    }
    @Nullable Object[] row = template.clone();
    for (int field = 0; field < cells.length; field++) {
      RawValue cell = cells[field];
      int target = targets.get(field);
      if (cell != null && target >= 0) {
        if (row[target] != null && template[target] == null) {
          throw records.error(field, "Another field of the row is for the same column.");
        }
        row[target] = value(field, cell, columns.get(target));
      }
    }
    for (int column : defaulted) {
      if (row[column] == null && isLeftOut(column)) {
        row[column] = defaultOf(column);
      }
    }
    requireNotNull(row);
    return Row.of(row);
  }

  private boolean isLeftOut(int column) {
    return IntStream.range(0, targets.size())
        .allMatch(field -> targets.get(field) != column || records.omits(field));
  }

  private @Nullable Object defaultOf(int column) {
    return defaults.computeIfAbsent(column, key -> ColumnDefaults.of(columns.get(key)));
  }

  private @Nullable Object value(int field, RawValue cell, Column column) {
    try {
      Object value = values.value(field, cell, column.type());
      if (value instanceof String text
          && cell instanceof RawValue.Text
          && (text.startsWith(" ") || text.endsWith(" "))) {
        paddedTexts++;
      }
      return value;
    } catch (BadValueException e) {
      throw records.error(field, e.getMessage() + wayOut(field, cell, column));
    } catch (AmbiguousException e) {
      throw records.error(field, String.valueOf(e.getMessage()));
    }
  }

  private String wayOut(int field, RawValue cell, Column column) {
    return values
            .wider(field, cell, column.type())
            .map(
                wider ->
                    " table write --evolve widens the column to %s, and a new table takes that type in --columns.%s"
                        .formatted(
                            wider,
                            wider instanceof Type.Decimal decimal
                                    && !(column.type() instanceof Type.Decimal narrow
                                        && narrow.scale() == decimal.scale())
                                ? " Iceberg cannot make that change, so there export the rows and load them into a new table."
                                : ""))
            .orElse("")
        + records.doubt();
  }

  private void requireNotNull(@Nullable Object[] row) {
    for (int i = 0; i < row.length; i++) {
      if (row[i] == null && !columns.get(i).nullable()) {
        throw new InvalidArgumentException(
            "%s, column '%s': The field is empty, but the column is NOT NULL."
                .formatted(records.place(), columnNames.get(i)));
      }
    }
  }

  Records records() {
    return records;
  }

  /** The field of a record that a column comes from, or -1. */
  int fieldOf(int column) {
    return targets.indexOf(column);
  }

  /** The value that the file's folders give a column. */
  @Nullable Object fromFolder(int column) {
    return template[column];
  }

  /** The value of a column that no field is for: its folder's, or else its default. */
  @Nullable Object constant(int column) {
    return given.get(column) ? template[column] : defaultOf(column);
  }

  /** How many of the texts read so far have a space at either end. */
  long paddedTexts() {
    return paddedTexts;
  }

  /** What the user should know about the rows read so far. */
  List<String> remarks() {
    return remarks(hasRows);
  }

  List<String> remarks(boolean withRows) {
    List<String> remarks = new ArrayList<>(records.remarks());
    remarks.addAll(conventions.remarks());
    remarks.addAll(values.remarks());
    List<Column> nulls = absent().stream().filter(column -> column.defaultValue() == null).toList();
    List<Column> filled =
        absent().stream().filter(column -> column.defaultValue() != null).toList();
    if (withRows && !nulls.isEmpty()) {
      remarks.add("Not in the file, and so null in the rows that it adds: " + names(nulls) + ".");
    }
    if (withRows && !filled.isEmpty()) {
      remarks.add("Not in the file, and so given their defaults: " + names(filled) + ".");
    }
    if (!ignored.isEmpty()) {
      remarks.add("Not in the table, and so left out: " + String.join(", ", ignored) + ".");
    }
    return remarks;
  }

  @Override
  public void close() {
    records.close();
  }
}
