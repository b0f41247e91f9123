package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tarn.api.error.InvalidArgumentException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pass over JSON objects, which follow each other or are the elements of arrays. */
final class JsonRecords implements Records {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private final Input input;
  private final TextReader text;
  private final JsonParser json;
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> fields = new HashMap<>();
  private final BitSet given = new BitSet();
  private boolean inArray;
  private boolean started;
  private long line = 1;

  JsonRecords(Input input) throws IOException {
    this.input = input;
    text = input.text();
    json = JSON.createParser(text);
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public @Nullable RawValue @Nullable [] next() {
    try {
      while (findObject()) {
        @Nullable RawValue[] cells = object();
        if (!input.options().skippedLines.contains(line)) {
          return cells;
        }
      }
      return null;
    } catch (JsonEOFException e) {
      throw error("The file ends in the middle of the JSON. Was it cut short?");
    } catch (JsonProcessingException e) {
      line = json.currentLocation().getLineNr();
      throw error(
          "This is not valid JSON, near character %s: %s."
              .formatted(json.currentLocation().getColumnNr(), reason(e)));
    } catch (TextReader.BadTextException e) {
      line = json.currentLocation().getLineNr();
      throw error(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw input.unreadable(e);
    }
  }

  /** Jackson's words, without its advice to programmers. */
  private static String reason(JsonProcessingException failure) {
    return failure.getOriginalMessage().split(": enable | \\(for |, from `", 2)[0];
  }

  private boolean findObject() throws IOException {
    while (true) {
      text.startRecord();
      JsonToken token = json.nextToken();
      if (token == null && !started) {
        throw new InvalidArgumentException("There is nothing in %s.".formatted(input.name()));
      }
      if (token == null) {
        return false;
      }
      started = true;
      line = json.currentTokenLocation().getLineNr();
      if (token == JsonToken.START_OBJECT) {
        return true;
      }
      if (token != (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
        throw error("A row must be a JSON object, such as {\"id\": 1}.");
      }
      inArray = !inArray;
    }
  }

  private @Nullable RawValue[] object() throws IOException {
    @Nullable RawValue[] cells = new RawValue[names.size()];
    given.clear();
    while (json.nextToken() != JsonToken.END_OBJECT) {
      int field = field(json.currentName());
      if (given.get(field)) {
        throw error(field, "The object has this key twice.");
      }
      given.set(field);
      if (field >= cells.length) {
        cells = Arrays.copyOf(cells, names.size());
      }
      cells[field] = cell(field, json.nextToken());
    }
    return cells;
  }

  private int field(String name) {
    Integer known = fields.get(name);
    if (known != null) {
      return known;
    }
    if (names.size() == MAX_NAMES) {
      throw error(
          "The objects have over %s different keys. Each is a column.".formatted(MAX_NAMES));
    }
    fields.put(name, names.size());
    names.add(name);
    return names.size() - 1;
  }

  private @Nullable RawValue cell(int field, JsonToken token) throws IOException {
    if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    String value = token.isStructStart() ? structure() : json.getText();
    // JSON can escape half of a surrogate pair, which would be stored as a question mark.
    if (value.chars().anyMatch(next -> Character.isSurrogate((char) next))
        && !encoder.canEncode(value)) {
      throw error(field, "The text escapes half of a character.");
    }
    return token == JsonToken.VALUE_STRING
        ? input.options().cell(value, true)
        : new RawValue.Json(value);
  }

  /** The array or object that starts here, with its numbers as they were written. */
  private String structure() throws IOException {
    StringWriter copy = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(copy)) {
      int depth = 0;
      do {
        JsonToken token = json.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (!token.isNumeric()) {
          out.copyCurrentEvent(json);
        } else if (Character.isDigit(json.getText().charAt(json.getTextLength() - 1))) {
          out.writeNumber(json.getText());
        } else {
          // NaN and the infinities, which strict JSON has only as strings.
          out.writeString(json.getText());
        }
      } while (depth > 0 && json.nextToken() != null);
    }
    return copy.toString();
  }

  @Override
  public boolean omits(int field) {
    return !given.get(field);
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public String place() {
    return "Line %s of %s".formatted(line, input.name());
  }

  @Override
  public List<String> remarks() {
    return List.of();
  }

  @Override
  public void close() {
    input.release(json);
  }
}
