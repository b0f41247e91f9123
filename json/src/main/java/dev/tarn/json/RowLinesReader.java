package dev.tarn.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** See {@link RowLines#read}. */
final class RowLinesReader implements RowReader {
  private final Closeable source;
  private final Function<IOException, TarnException> broken;
  private @Nullable JsonParser json;
  private List<Column> columns = List.of();
  private long count;
  private @Nullable Row next;
  private @Nullable TarnException failure;
  private volatile boolean closed;

  private interface Step {
    void run() throws IOException;
  }

  private RowLinesReader(Closeable source, Function<IOException, TarnException> broken) {
    this.source = source;
    this.broken = broken;
  }

  static RowReader open(
      InputStream in,
      Closeable source,
      Function<IOException, TarnException> broken,
      Consumer<String> remarks) {
    RowLinesReader reader = new RowLinesReader(source, broken);
    reader.attempt(() -> reader.readColumns(in, remarks));
    reader.requireWhole();
    return reader;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    if (next == null && !closed) {
      attempt(this::readLine);
    }
    requireWhole();
    return next != null;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Row row = requireNonNull(next);
    next = null;
    return row;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      try {
        source.close();
      } catch (IOException e) {
        // Nothing more is wanted from it.
      }
    }
  }

  /** Again on every call, so that a read that failed never looks like one that ended. */
  private void requireWhole() {
    if (failure != null) {
      close();
      throw failure;
    }
  }

  private void attempt(Step step) {
    try {
      step.run();
    } catch (JacksonException
        | IllegalArgumentException
        | InvalidArgumentException
        | DateTimeException e) {
      failure = broken.apply(cutShort(e));
    } catch (IOException e) {
      failure = broken.apply(e);
    }
  }

  private void readColumns(InputStream in, Consumer<String> remarks) throws IOException {
    JsonParser parser = RowLines.JSON.createParser(in);
    json = parser;
    parser.nextToken();
    JsonNode line = readObject(parser);
    if (failure == null) {
      columns = ModelJson.readList(line.path("columns"), Column.class);
      line.path("remarks").forEach(remark -> remarks.accept(remark.asText()));
    }
  }

  private void readLine() throws IOException {
    JsonParser parser = requireNonNull(json);
    if (parser.nextToken() == JsonToken.START_ARRAY) {
      next = RowValues.readRow(parser, columns);
      count++;
      return;
    }
    if (readObject(parser).path("done").asLong(-1) != count && failure == null) {
      throw cutShort(null);
    }
    close();
  }

  private JsonNode readObject(JsonParser parser) throws IOException {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      throw cutShort(null);
    }
    JsonNode line = Json.current(parser);
    if (line.has("error")) {
      failure = ModelJson.read(line.get("error"), Failure.class).toException();
    }
    return line;
  }

  private IOException cutShort(@Nullable Exception cause) {
    return new IOException("the rows broke off after " + count + " of them", cause);
  }
}
