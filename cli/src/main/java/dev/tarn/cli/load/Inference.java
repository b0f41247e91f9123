package dev.tarn.cli.load;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a table's columns from a CSV input. */
final class Inference {
  private Inference() {}

  /** Looks at every value, so all of the input is known to load into the columns returned. */
  static List<Column> columnsOf(Input input) {
    CsvRecords records = new CsvRecords(input);
    records.requireCommas();
    List<String> names = names(records);
    List<TypeGuess> guesses = Stream.generate(TypeGuess::new).limit(names.size()).toList();
    for (@Nullable String[] fields = records.next(); fields != null; fields = records.next()) {
      for (int i = 0; i < fields.length; i++) {
        String text = fields[i];
        if (text != null) {
          guesses.get(i).observe(text);
        }
      }
    }
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      columns.add(Column.of(names.get(i), guesses.get(i).type()));
    }
    requireRealHeader(input, columns, guesses);
    return columns;
  }

  private static List<String> names(CsvRecords records) {
    List<String> names = records.header().stream().map(String::strip).toList();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names) {
      if (name.isEmpty()) {
        throw records.error("Column %s has no name.".formatted(seen.size() + 1));
      }
      if (!seen.add(name)) {
        throw records.error(
            "The header has '%s' twice. The first line must give each column its own name."
                .formatted(name));
      }
    }
    return names;
  }

  /** A first line that would pass for a row, in every typed column, most likely is one. */
  private static void requireRealHeader(
      Input input, List<Column> columns, List<TypeGuess> guesses) {
    Column example = null;
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (!column.type().equals(Type.STRING)) {
        guesses.get(i).observe(column.name());
        if (guesses.get(i).type().equals(Type.STRING)) {
          return;
        }
        example = column;
      }
    }
    if (example != null) {
      throw new InvalidArgumentException(
          ("The first line of %s looks like a row, with '%s' for a name. Add a line of column"
                  + " names, or give --columns if these are the names.")
              .formatted(input.name(), example.name()));
    }
  }
}
