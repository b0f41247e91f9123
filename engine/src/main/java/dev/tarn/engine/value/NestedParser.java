package dev.tarn.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an array, a map or a struct from JSON, led by its type. */
public final class NestedParser {
  /** The text is in memory already, and whatever was exported must load again. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private final String text;
  private final Type whole;
  private final JsonParser json;

  private NestedParser(String text, Type whole, JsonParser json) {
    this.text = text;
    this.whole = whole;
    this.json = json;
  }

  /** The tokens of a JSON text. */
  public static JsonParser tokens(String text) throws IOException {
    return JSON.createParser(text);
  }

  static Object parse(String text, Type type) {
    try (JsonParser json = tokens(text)) {
      json.nextToken();
      Object value = new NestedParser(text, type, json).value(type);
      if (json.nextToken() != null) {
        throw new BadValueException(text, type, "more follows the JSON value");
      }
      return value;
    } catch (IOException e) {
      throw new BadValueException(text, type, "it is not valid JSON");
    }
  }

  private Object value(Type type) throws IOException {
    if (type instanceof Type.ArrayOf array) {
      return array(array);
    }
    if (type instanceof Type.MapOf map) {
      return map(map);
    }
    if (type instanceof Type.Struct struct) {
      return struct(struct);
    }
    if (json.currentToken().isStructStart()) {
      if (type.equals(Type.STRING)) {
        return structureText();
      }
      throw refuse("it has an array or an object in place of a " + type);
    }
    return ValueParser.parse(tokenText(), type);
  }

  /** An array or an object where text is wanted stays the JSON that it is. */
  private String structureText() throws IOException {
    int start = (int) json.currentTokenLocation().getCharOffset();
    json.skipChildren();
    return text.substring(start, (int) json.currentTokenLocation().getCharOffset() + 1);
  }

  private @Nullable Object member(Type type, boolean nullable) throws IOException {
    if (!json.hasToken(JsonToken.VALUE_NULL)) {
      return value(type);
    }
    if (!nullable) {
      throw refuse("it has a null in place of a " + type + " NOT NULL");
    }
    return null;
  }

  private List<@Nullable Object> array(Type.ArrayOf type) throws IOException {
    require(JsonToken.START_ARRAY, type, "array");
    List<@Nullable Object> elements = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      elements.add(member(type.element(), type.containsNull()));
    }
    return elements;
  }

  private Map<Object, @Nullable Object> map(Type.MapOf type) throws IOException {
    require(JsonToken.START_OBJECT, type, "object");
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    // As rows, keys of bytes compare by content.
    Set<Row> keys = new HashSet<>();
    while (json.nextToken() != JsonToken.END_OBJECT) {
      String name = tokenText();
      Object key = ValueParser.parse(name, type.key());
      if (!keys.add(Row.of(key))) {
        throw refuse("it has the key %s twice".formatted(BadValueException.quote(name)));
      }
      json.nextToken();
      entries.put(key, member(type.value(), type.valueContainsNull()));
    }
    return entries;
  }

  private Row struct(Type.Struct type) throws IOException {
    require(JsonToken.START_OBJECT, type, "object");
    List<Column> fields = type.fields();
    List<String> names = fields.stream().map(Column::name).toList();
    @Nullable Object[] values = new Object[fields.size()];
    boolean[] given = new boolean[fields.size()];
    while (json.nextToken() != JsonToken.END_OBJECT) {
      String name = tokenText();
      int index = names.indexOf(name);
      if (index < 0 || given[index]) {
        throw refuse(
            "the field %s is %s"
                .formatted(
                    BadValueException.quote(name),
                    index < 0 ? "unknown; table write --evolve adds it" : "given twice"));
      }
      given[index] = true;
      json.nextToken();
      values[index] = member(fields.get(index).type(), fields.get(index).nullable());
    }
    for (int i = 0; i < fields.size(); i++) {
      if (!given[i]) {
        values[i] = ColumnDefaults.of(fields.get(i));
      }
      if (values[i] == null && !fields.get(i).nullable()) {
        throw refuse("it lacks the field '%s'".formatted(names.get(i)));
      }
    }
    return Row.of(values);
  }

  /** A number comes as it was written, never by way of a double. */
  private String tokenText() throws IOException {
    String token = json.getText();
    // JSON can escape half of a surrogate pair, which would be stored as a question mark.
    if (!UTF_8.newEncoder().canEncode(token)) {
      throw refuse("it escapes half of a character");
    }
    return token;
  }

  private void require(JsonToken start, Type type, String shape) {
    if (!json.hasToken(start)) {
      throw refuse("write %s as a JSON %s".formatted(type.kind(), shape));
    }
  }

  private BadValueException refuse(String reason) {
    return new BadValueException(text, whole, reason);
  }
}
