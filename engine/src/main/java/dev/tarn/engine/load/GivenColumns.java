package dev.tarn.engine.load;

import dev.tarn.api.type.Column;
import dev.tarn.engine.input.FieldNames;
import dev.tarn.engine.input.Input;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.Records;
import dev.tarn.engine.progress.Progress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds which of a table's columns an input has, so that an update can leave the others alone. */
public final class GivenColumns {
  private GivenColumns() {}

  /** Their positions, ascending. A column counts if any file or record has it. */
  public static List<Integer> of(InputFiles source, List<Column> columns, Progress progress) {
    List<String> names = columns.stream().map(Column::name).toList();
    Set<String> fields = new HashSet<>();
    for (Input input : source.inputs()) {
      fields.addAll(input.folderValues().keySet());
      try (Records records = input.records(FileRows.expected(input, names))) {
        // Without a header, each record names its own fields.
        if (records.names().isEmpty()) {
          while (records.next() != null) {
            progress.advance(0, 0);
          }
        }
        fields.addAll(records.names());
      }
    }
    return fields.stream()
        .map(field -> FieldNames.indexOf(field, names))
        .filter(position -> position >= 0)
        .distinct()
        .sorted()
        .toList();
  }
}
