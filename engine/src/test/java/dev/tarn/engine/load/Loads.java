package dev.tarn.engine.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.progress.Progress;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What some bytes on standard input load as, short of writing them to a table. */
record Loads(List<Column> columns, List<Row> rows, String remarks) {
  static Loads into(String columns, String text, String... flags) {
    return into(columns, text.getBytes(UTF_8), flags);
  }

  static Loads into(String columns, byte[] bytes, String... flags) {
    try (InputFiles source = source(bytes, flags)) {
      return read(source, ColumnParser.parse(columns), List.of());
    }
  }

  static Loads inferred(String text, String... flags) {
    return inferred(text.getBytes(UTF_8), flags);
  }

  static Loads inferred(byte[] bytes, String... flags) {
    try (InputFiles source = source(bytes, flags)) {
      Inference inference = new Inference(source, Progress.NONE);
      return read(source, inference.columns(), inference.remarks());
    }
  }

  String schema() {
    return columns.stream().map(Column::toString).collect(Collectors.joining(", "));
  }

  private static Loads read(InputFiles source, List<Column> columns, List<String> remarks) {
    try (InputRows reader = new InputRows(source, columns, Progress.NONE)) {
      List<Row> rows = new ArrayList<>();
      reader.forEachRemaining(rows::add);
      return new Loads(
          columns, rows, String.join("\n", remarks) + "\n" + String.join("\n", reader.remarks()));
    }
  }

  private static InputFiles source(byte[] bytes, String... flags) {
    InputOptions options = InputOptions.ofFlags(List.of(flags));
    return InputFiles.of("standard input", new ByteArrayInputStream(bytes), options);
  }
}
