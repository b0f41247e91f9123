package dev.tarn.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A stream of typed rows, as JSON Lines. The columns come first, each row is an array, and the last
 * line counts the rows or gives an error. Empty lines mean nothing. The first line may have {@code
 * "remarks"} too.
 *
 * <pre>
 * {"columns":[{"id":-1,"name":"id","type":"long"}, ...]}
 * [1,"2030-03-02","12.50"]
 * {"done":1}
 * </pre>
 *
 * <p>The line {@code {"error":...}} holds a {@link Failure}, and may stand in the place of any
 * other. A stream that has neither last line was cut short.
 *
 * <p>Decimals, NaN and the infinities are strings, times are as in ISO 8601, and bytes are in
 * Base64. A struct is an array of its fields, and a map an array of pairs.
 */
public final class RowLines {
  public static final String MEDIA_TYPE = "application/x-ndjson";

  /** A value may be as long as its table allows. */
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private static final int BATCH_BYTES = 64 << 10;
  private static final Duration BATCH_AGE = Duration.ofMillis(200);

  private RowLines() {}

  /**
   * Writes the columns, all rows and the last line, and closes neither side. Only whole lines reach
   * {@code out}, so if the rows fail the caller can follow them with {@link #failure}.
   */
  public static void write(RowReader rows, OutputStream out) throws IOException {
    write(rows, List.of(), out);
  }

  /** The same, with what the reader is to be told about how the rows came about. */
  public static void write(RowReader rows, List<String> remarks, OutputStream out)
      throws IOException {
    ObjectNode first = Json.object().set("columns", ModelJson.write(rows.columns()));
    remarks.forEach(remark -> first.withArrayProperty("remarks").add(remark));
    out.write(line(first));
    out.flush();
    Type type = new Type.Struct(rows.columns());
    ByteArrayOutputStream batch = new ByteArrayOutputStream();
    long count = 0;
    try (JsonGenerator json = JSON.createGenerator(batch).setRootValueSeparator(null)) {
      long sent = System.nanoTime();
      for (; rows.hasNext(); count++) {
        RowValues.write(json, type, rows.next());
        json.writeRaw('\n');
        if (batch.size() >= BATCH_BYTES || System.nanoTime() - sent > BATCH_AGE.toNanos()) {
          json.flush();
          batch.writeTo(out);
          out.flush();
          batch.reset();
          sent = System.nanoTime();
        }
      }
    }
    batch.write(line("done", ModelJson.write(count)));
    batch.writeTo(out);
    out.flush();
  }

  /** Writes a stream that has columns and no rows. */
  public static void writeEmpty(List<Column> columns, OutputStream out) throws IOException {
    out.write(line("columns", ModelJson.write(columns)));
    out.write(line("done", ModelJson.write(0)));
    out.flush();
  }

  /** The last line of a stream that failed. */
  public static byte[] failure(TarnException failure) {
    return line("error", ModelJson.write(Failure.of(failure)));
  }

  /**
   * Reads the columns now, and the rows as they are asked for. An error in the stream is thrown as
   * it was at the other end.
   *
   * @param source is closed after the last line, after a failure, and when the reader is
   * @param broken words the failure of a stream that is cut short or is not of this form
   */
  public static RowReader read(
      InputStream in,
      Closeable source,
      Function<IOException, TarnException> broken,
      Consumer<String> remarks) {
    return RowLinesReader.open(in, source, broken, remarks);
  }

  private static byte[] line(String field, JsonNode value) {
    return line(Json.object().set(field, value));
  }

  static byte[] line(JsonNode object) {
    byte[] json = Json.bytes(object);
    byte[] line = Arrays.copyOf(json, json.length + 1);
    line[json.length] = '\n';
    return line;
  }
}
