package dev.tarn.engine.load;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.engine.input.FieldNames;
import dev.tarn.engine.input.FirstRecords;
import dev.tarn.engine.input.Input;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.RawValue;
import dev.tarn.engine.input.Records;
import dev.tarn.engine.progress.Progress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out a table's columns from the values of a source. */
public final class Inference {
  private static final int SAMPLE_ROWS = 2000;
  private static final int MIN_SAMPLE_ROWS = 20;

  /** By name in lower case, for no table format tells names apart by case alone. */
  private final Map<String, ColumnGuess> guesses = new LinkedHashMap<>();

  private final Progress progress;
  private final long rowsPerFile;
  private final long totalBytes;
  private final boolean keepsDoubtfulRows;
  private long doneBytes;
  private long rows;

  /** Takes a later value for the column at a position, by the conventions of the first file. */
  private @Nullable ObjIntConsumer<RawValue> later;

  /** Looks at every value. */
  public Inference(InputFiles source, Progress progress) {
    this(source, progress, Long.MAX_VALUE);
  }

  /**
   * Looks at the first rows of each file. The others must then be held to {@link #narrowColumns}.
   */
  public static Inference ofSample(InputFiles source) {
    return new Inference(
        source, Progress.NONE, Math.max(MIN_SAMPLE_ROWS, SAMPLE_ROWS / source.inputs().size()));
  }

  private Inference(InputFiles source, Progress progress, long rowsPerFile) {
    this.progress = progress;
    this.rowsPerFile = rowsPerFile;
    totalBytes = source.size();
    keepsDoubtfulRows = source.inputs().get(0).options().keepsDoubtfulRows();
    for (Input input : source.inputs()) {
      try (Records records = records(input)) {
        observe(input, records);
      }
      doneBytes += input.size();
    }
    if (guesses.isEmpty()) {
      throw new InvalidArgumentException(
          "There are no fields in %s to make columns of. Give --columns."
              .formatted(source.inputs().get(0).name()));
    }
  }

  private Records records(Input input) {
    return new FirstRecords(input.records(List.of()), rowsPerFile);
  }

  /** Takes in a value from beyond the sample. */
  void observe(int column, String text) {
    requireNonNull(later).accept(new RawValue.Text(text, false), column);
  }

  /**
   * The columns, in types so narrow that no plainly written value of theirs would change what has
   * been inferred. Empty if only a look at every value can tell.
   */
  public Optional<List<Column>> narrowColumns() {
    List<Column> narrow =
        guesses.values().stream()
            .flatMap(
                guess -> guess.narrowType().map(type -> Column.of(guess.name(), type)).stream())
            .toList();
    return narrow.size() == guesses.size() ? Optional.of(narrow) : Optional.empty();
  }

  private void observe(Input input, Records records) {
    Conventions conventions =
        new Conventions(
            input.options(), records.delimiter(), () -> records(input), name -> true, name -> true);
    if (later == null) {
      later =
          (cell, column) ->
              List.copyOf(guesses.values()).get(column).observe(cell, column, records, conventions);
    }
    List<ColumnGuess> fields = new ArrayList<>();
    for (String name : records.names()) {
      ColumnGuess guess = guess(name, records);
      if (fields.contains(guess)) {
        throw records.error(
            "The header has '%s' twice. Give each column its own name.".formatted(guess.name()));
      }
      fields.add(guess);
    }
    if (!records.schema().isEmpty()) {
      records.schema().forEach(field -> guess(field.name(), records).declare(field, input.name()));
    } else {
      for (@Nullable RawValue[] cells = records.next(); cells != null; cells = records.next()) {
        for (int field = 0; field < cells.length; field++) {
          if (field == fields.size()) {
            fields.add(guess(records.names().get(field), records));
          }
          RawValue cell = cells[field];
          if (cell != null) {
            fields.get(field).observe(cell, field, records, conventions);
          }
        }
        progress.advance(++rows, (double) (doneBytes + input.bytesRead()) / totalBytes);
      }
    }
    input
        .folderValues()
        .forEach(
            (name, cell) -> {
              ColumnGuess guess = guess(name, records);
              if (cell != null) {
                guess.observe(cell, -1, records, conventions);
              }
            });
  }

  private ColumnGuess guess(String field, Records records) {
    String name = FieldNames.tidy(field);
    if (name.isEmpty()) {
      throw records.error("A field has no name. Give --columns and --ignore_unknown.");
    }
    return guesses.computeIfAbsent(name.toLowerCase(Locale.ROOT), key -> new ColumnGuess(name));
  }

  public List<Column> columns() {
    if (!keepsDoubtfulRows) {
      guesses.values().forEach(ColumnGuess::requireNoTotals);
    }
    return guesses.values().stream().map(ColumnGuess::column).toList();
  }

  /** What was chosen, and which choices hung on a few values. */
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    remarks.add(
        columns().stream()
            .map(Column::toString)
            .collect(Collectors.joining(", ", "Inferred the columns: ", "")));
    guesses.values().forEach(guess -> guess.doubt().ifPresent(remarks::add));
    if (remarks.size() > 1) {
      remarks.add("If those are no data, load again with --null TEXT or --skip_lines N.");
    }
    return remarks;
  }
}
