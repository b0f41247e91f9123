package dev.tarn.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Row} in the form that {@link RowLines} describes. */
public final class RowValues {
  private RowValues() {}

  /** The JSON of a single value. */
  public static String text(Object value, Type type) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = RowLines.JSON.createGenerator(text)) {
      write(json, type, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Reads what {@link #text} wrote. */
  public static @Nullable Object fromText(String text, Type type) {
    try (JsonParser json = RowLines.JSON.createParser(text)) {
      return readNext(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void write(JsonGenerator json, Type type, @Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value instanceof Double number) {
      json.writeNumber(number);
    } else if (value instanceof Float number) {
      json.writeNumber(number);
    } else if (value instanceof BigDecimal number) {
      json.writeString(number.toPlainString());
    } else if (value instanceof Number whole) {
      json.writeNumber(whole.longValue());
    } else if (value instanceof byte[] bytes) {
      json.writeBinary(bytes);
    } else if (type instanceof Type.Struct struct) {
      json.writeStartArray();
      for (int i = 0; i < struct.fields().size(); i++) {
        write(json, struct.fields().get(i).type(), ((Row) value).get(i));
      }
      json.writeEndArray();
    } else if (type instanceof Type.ArrayOf array) {
      json.writeStartArray();
      for (Object element : (List<?>) value) {
        write(json, array.element(), element);
      }
      json.writeEndArray();
    } else if (type instanceof Type.MapOf map) {
      json.writeStartArray();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        json.writeStartArray();
        write(json, map.key(), entry.getKey());
        write(json, map.value(), entry.getValue());
        json.writeEndArray();
      }
      json.writeEndArray();
    } else {
      json.writeString(value.toString());
    }
  }

  /** Reads the row whose first token is the current one. */
  static Row readRow(JsonParser json, List<Column> columns) throws IOException {
    expect(json, json.currentToken(), JsonToken.START_ARRAY);
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = readNext(json, columns.get(i).type());
    }
    expect(json, json.nextToken(), JsonToken.END_ARRAY);
    return Row.of(values);
  }

  private static @Nullable Object readNext(JsonParser json, Type type) throws IOException {
    json.nextToken();
    return read(json, type);
  }

  private static @Nullable Object read(JsonParser json, Type type) throws IOException {
    if (json.hasToken(JsonToken.VALUE_NULL)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> json.getBooleanValue();
      case BYTE -> json.getByteValue();
      case SHORT -> json.getShortValue();
      case INT -> json.getIntValue();
      case LONG -> json.getLongValue();
      case FLOAT -> parse(json, Float::valueOf);
      case DOUBLE -> parse(json, Double::valueOf);
      case DECIMAL -> parse(json, BigDecimal::new);
      case DATE -> parse(json, LocalDate::parse);
      case TIME -> parse(json, LocalTime::parse);
      case TIMESTAMP -> parse(json, Instant::parse);
      case TIMESTAMP_NTZ -> parse(json, LocalDateTime::parse);
      case STRING, CHAR, VARCHAR -> parse(json, text -> text);
      case UUID -> parse(json, UUID::fromString);
      case BINARY, FIXED -> json.getBinaryValue();
      case STRUCT -> readRow(json, ((Type.Struct) type).fields());
      case ARRAY -> readList(json, (Type.ArrayOf) type);
      case MAP -> readMap(json, (Type.MapOf) type);
      case NULL,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          VARIANT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          throw new UnsupportedException("A row holds no value of the type " + type + ".");
    };
  }

  private static Object parse(JsonParser json, Function<String, Object> parser) throws IOException {
    if (!requireNonNull(json.currentToken()).isScalarValue()) {
      throw new JsonParseException(json, "Not a single value");
    }
    return parser.apply(json.getText());
  }

  private static List<@Nullable Object> readList(JsonParser json, Type.ArrayOf type)
      throws IOException {
    expect(json, json.currentToken(), JsonToken.START_ARRAY);
    List<@Nullable Object> elements = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      elements.add(read(json, type.element()));
    }
    return elements;
  }

  private static Object readMap(JsonParser json, Type.MapOf type) throws IOException {
    expect(json, json.currentToken(), JsonToken.START_ARRAY);
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    while (json.nextToken() == JsonToken.START_ARRAY) {
      entries.put(readNext(json, type.key()), readNext(json, type.value()));
      expect(json, json.nextToken(), JsonToken.END_ARRAY);
    }
    expect(json, json.currentToken(), JsonToken.END_ARRAY);
    return entries;
  }

  private static void expect(JsonParser json, @Nullable JsonToken found, JsonToken wanted)
      throws IOException {
    if (found != wanted) {
      throw new JsonParseException(json, "Not a " + wanted);
    }
  }
}
