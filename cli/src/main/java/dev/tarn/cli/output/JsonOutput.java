package dev.tarn.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.engine.output.JsonItems;
import dev.tarn.engine.output.JsonItems.Encoder;
import dev.tarn.engine.value.ValueText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;

/** Streams JSON to standard output, in one of the three JSON formats. */
final class JsonOutput {
  private static final JsonFactory JSON = new JsonFactory();

  private final Console console;
  private final OutputFormat format;

  JsonOutput(Console console, OutputFormat format) {
    this.console = console;
    this.format = format;
  }

  <T> void printOne(T item, Encoder<T> encoder) {
    try {
      // Never closed: after a failure that would complete the JSON, and pass a part for the whole.
      JsonGenerator json = generator();
      encoder.write(json, item);
      json.flush();
      console.print("\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Prints an array, or for JSON Lines each item on its own line. */
  <T> void printAll(Iterator<T> items, Encoder<T> encoder) {
    try {
      boolean lines = format == OutputFormat.JSON_LINES;
      if (lines) {
        // No lines at all would pass for a whole answer.
        console.begin();
      }
      JsonItems.write(generator(), lines, items, encoder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void printRows(List<Column> columns, Iterator<Row> rows) {
    Type shape = new Type.Struct(columns);
    printAll(rows, (json, row) -> ValueText.write(json, row, shape));
  }

  /** An encoder for trees. An ObjectMapper could do it, but takes longer to load than we run. */
  static void writeTree(JsonGenerator json, JsonNode node) throws IOException {
    try (var tokens = node.traverse()) {
      tokens.nextToken();
      json.copyCurrentStructure(tokens);
    }
  }

  private JsonGenerator generator() throws IOException {
    JsonGenerator json = JSON.createGenerator(new ConsoleWriter()).setRootValueSeparator(null);
    return format == OutputFormat.JSON_PRETTY ? json.useDefaultPrettyPrinter() : json;
  }

  private final class ConsoleWriter extends Writer {
    @Override
    public void write(char[] text, int offset, int length) {
      console.print(new String(text, offset, length));
    }

    @Override
    public void flush() {
      console.flush();
    }

    @Override
    public void close() {
      flush();
    }
  }
}
