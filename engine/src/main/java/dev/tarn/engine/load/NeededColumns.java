package dev.tarn.engine.load;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.engine.input.FieldNames;
import dev.tarn.engine.input.Input;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.input.RawValue;
import dev.tarn.engine.input.Records;
import dev.tarn.engine.progress.Progress;
import dev.tarn.engine.value.BadValueException;
import dev.tarn.formats.table.Evolution;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a table's columns must become to take a source. A new column's type is inferred as
 * for a new table. An old one is widened only for a value that it cannot hold.
 */
public final class NeededColumns {
  private final TableDefinition table;
  private final List<String> names;
  private final List<OldColumn> old;
  private final boolean addsColumns;

  /** By name in lower case, as in {@link Inference}. */
  private final Map<String, ColumnGuess> added = new LinkedHashMap<>();

  private final List<ColumnChange> changes = new ArrayList<>();
  private final List<String> told = new ArrayList<>();
  private long rows;

  /** Looks at every value. */
  public NeededColumns(TableDefinition table, InputFiles source, Progress progress) {
    InputOptions options = source.inputs().get(0).options();
    this.table = table;
    this.names = table.columns().stream().map(Column::name).toList();
    this.old = table.columns().stream().map(OldColumn::new).toList();
    this.addsColumns = !options.ignoresUnknown();
    long doneBytes = 0;
    for (Input input : source.inputs()) {
      long before = doneBytes;
      observe(
          input,
          () -> progress.advance(++rows, (double) (before + input.bytesRead()) / source.size()));
      doneBytes += input.size();
    }
    old.forEach(OldColumn::settle);
    for (ColumnGuess guess : added.values()) {
      if (!options.keepsDoubtfulRows()) {
        guess.requireNoTotals();
      }
      add(List.of(), guess.column());
    }
  }

  public Evolution evolution() {
    return new Evolution(changes);
  }

  /** What was changed, and which choices hung on a few values. */
  public List<String> remarks() {
    return Stream.concat(
            Stream.of("Changed the table's columns: %s.".formatted(String.join("; ", told))),
            added.values().stream().flatMap(guess -> guess.doubt().stream()))
        .toList();
  }

  private void observe(Input input, Runnable afterRow) {
    List<String> expected = FileRows.expected(input, names);
    try (Records records = input.records(expected)) {
      Conventions conventions = conventions(input, expected, records);
      // As a load reads them: a column that is known to hold numbers takes amounts too.
      CellValues values = new CellValues(conventions(input, expected, records).withAmounts());
      Cells cells = new Cells(records, conventions, values);
      records
          .schema()
          .forEach(
              field ->
                  guessFor(field.name(), records)
                      .ifPresent(guess -> guess.declare(field, input.name())));
      List<Consumer<RawValue>> fields = new ArrayList<>();
      addFields(fields, cells);
      for (@Nullable RawValue[] row = records.next(); row != null; row = records.next()) {
        addFields(fields, cells);
        for (int field = 0; field < row.length; field++) {
          RawValue cell = row[field];
          if (cell != null) {
            fields.get(field).accept(cell);
          }
        }
        afterRow.run();
      }
      // Most likely it is the wrong file, or its first row is no header.
      if (!fields.isEmpty()
          && records.names().stream().allMatch(name -> FieldNames.indexOf(name, names) < 0)) {
        throw new InvalidArgumentException(
            "No field of %s is one of the table's columns, %s, so --evolve adds none. For CSV without a header, give --header_line 0."
                .formatted(input.name(), String.join(", ", names)));
      }
      input
          .folderValues()
          .forEach(
              (name, cell) -> {
                Consumer<RawValue> observer = observer(name, -1, cells);
                if (cell != null) {
                  observer.accept(cell);
                }
              });
    }
  }

  private Conventions conventions(Input input, List<String> expected, Records records) {
    return new Conventions(
        input.options(),
        records.delimiter(),
        () -> input.records(expected),
        mayHold(CellValues.NUMBERS),
        mayHold(CellValues.DATES));
  }

  private Predicate<String> mayHold(Set<Type.Kind> kinds) {
    Map<String, Boolean> known = new HashMap<>();
    return name ->
        known.computeIfAbsent(
            name,
            unknown -> {
              int index = FieldNames.indexOf(name, names);
              return index < 0 || kinds.contains(old.get(index).type.kind());
            });
  }

  /** The ways to read the cells of one file. */
  private record Cells(Records records, Conventions conventions, CellValues values) {}

  private void addFields(List<Consumer<RawValue>> fields, Cells cells) {
    for (int field = fields.size(); field < cells.records().names().size(); field++) {
      fields.add(observer(cells.records().names().get(field), field, cells));
    }
  }

  private Consumer<RawValue> observer(String name, int field, Cells cells) {
    int index = FieldNames.indexOf(name, names);
    Optional<ColumnGuess> guess = guessFor(name, cells.records());
    return cell -> {
      if (index >= 0) {
        old.get(index).observe(cell, field, cells);
      } else {
        guess.ifPresent(it -> it.observe(cell, field, cells.records(), cells.conventions()));
      }
    };
  }

  /** A new column's guess, or that of an old one whose fields may be more in the source. */
  private Optional<ColumnGuess> guessFor(String field, Records records) {
    int index = FieldNames.indexOf(field, names);
    if (index >= 0) {
      return Optional.ofNullable(old.get(index).parts);
    }
    if (!addsColumns) {
      return Optional.empty();
    }
    String name = FieldNames.tidy(field);
    if (name.isEmpty()) {
      throw records.error(
          "A field has no name, so it cannot become a column. --ignore_unknown leaves it out.");
    }
    return Optional.of(
        added.computeIfAbsent(name.toLowerCase(Locale.ROOT), key -> new ColumnGuess(name)));
  }

  private void add(List<String> parent, Column inferred) {
    Column column =
        new FittedColumns(table.withColumns(List.of(inferred.withNullable(true)))).columns().get(0);
    ColumnChange change = new ColumnChange.AddColumn(parent, column, Position.LAST);
    changes.add(change);
    told.add("added %s %s".formatted(String.join(".", change.path()), column.type()));
  }

  private void widen(List<String> path, Type from, Type to) {
    changes.add(new ColumnChange.UpdateColumnType(path, to));
    told.add("widened %s from %s to %s".formatted(String.join(".", path), from, to));
  }

  /** Gives a nested type the fields of another. Only a schema says that one has to be wider. */
  private void merge(List<String> path, Type type, Type given, boolean declared) {
    if (type instanceof Type.Struct struct && given instanceof Type.Struct other) {
      List<String> known = struct.fields().stream().map(Column::name).toList();
      for (Column field : other.fields()) {
        int index = FieldNames.indexOf(field.name(), known);
        if (index < 0) {
          add(path, field);
        } else {
          merge(
              below(path, known.get(index)),
              struct.fields().get(index).type(),
              field.type(),
              declared);
        }
      }
    } else if (type instanceof Type.ArrayOf array && given instanceof Type.ArrayOf other) {
      merge(below(path, "element"), array.element(), other.element(), declared);
    } else if (type instanceof Type.MapOf map && given instanceof Type.MapOf other) {
      merge(below(path, "value"), map.value(), other.value(), declared);
    } else if (declared) {
      WiderTypes.holdingAll(type, given).ifPresent(wider -> widen(path, type, wider));
    }
  }

  private static List<String> below(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }

  /** One of the table's columns, and the type that the values so far need. */
  private final class OldColumn {
    private final Column column;
    private final @Nullable ColumnGuess parts;
    private Type type;
    private @Nullable RawValue misfit;

    OldColumn(Column column) {
      this.column = column;
      this.type = column.type();
      this.parts = CellValues.NESTED.contains(type.kind()) ? new ColumnGuess(column.name()) : null;
    }

    void observe(RawValue cell, int field, Cells cells) {
      try {
        if (parts != null) {
          // In CSV, a nested value is JSON text.
          RawValue json =
              cell instanceof RawValue.Text text && !text.text().isBlank()
                  ? new RawValue.Json(text.text())
                  : cell;
          parts.observe(json, field, cells.records(), cells.conventions());
        }
        var unused = cells.values().value(field, cell, type);
      } catch (BadValueException e) {
        misfit = cell;
        type = cells.values().wider(field, cell, type).orElse(type);
      } catch (AmbiguousException | UncheckedIOException e) {
        // No other type would settle that, and the load says where the value is.
      }
    }

    void settle() {
      if (!type.equals(column.type())) {
        widen(List.of(column.name()), column.type(), type);
      } else if (parts != null && misfit != null) {
        merge(
            List.of(column.name()), type, parts.column().type(), misfit instanceof RawValue.Typed);
      }
    }
  }
}
