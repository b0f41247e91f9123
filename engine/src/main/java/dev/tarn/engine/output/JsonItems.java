package dev.tarn.engine.output;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Iterator;

/** Streams items as a JSON array, or as JSON Lines. */
public final class JsonItems {
  private JsonItems() {}

  /** Writes one item as JSON. */
  public interface Encoder<T> {
    void write(JsonGenerator json, T item) throws IOException;
  }

  public static <T> void write(
      JsonGenerator json, boolean lines, Iterator<T> items, Encoder<T> encoder) throws IOException {
    json.setRootValueSeparator(null);
    if (!lines) {
      json.writeStartArray();
    }
    while (items.hasNext()) {
      encoder.write(json, items.next());
      if (lines) {
        json.writeRaw('\n');
      }
    }
    if (!lines) {
      json.writeEndArray();
      json.writeRaw('\n');
    }
    json.flush();
  }
}
