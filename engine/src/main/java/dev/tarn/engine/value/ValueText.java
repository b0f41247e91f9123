package dev.tarn.engine.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes values exactly, as plain text or as JSON. */
public final class ValueText {
  private static final JsonFactory JSON = new JsonFactory();

  private ValueText() {}

  /** A value as plain text, which for arrays, maps and structs is their JSON. */
  public static String text(Object value, Type type) {
    return switch (type.kind()) {
      case FLOAT -> Numbers.text((float) value);
      case DOUBLE -> Numbers.text((double) value);
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      // An instant always prints its seconds; the local classes leave out those that are zero.
      case TIME -> withSeconds((LocalTime) value);
      case TIMESTAMP_NTZ -> withSeconds((LocalDateTime) value);
      case BINARY, FIXED -> Base64.getEncoder().encodeToString((byte[]) value);
      case ARRAY, MAP, STRUCT -> json(value, type);
      case NULL,
          BOOLEAN,
          BYTE,
          SHORT,
          INT,
          LONG,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          DATE,
          TIMESTAMP,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          STRING,
          CHAR,
          VARCHAR,
          UUID,
          VARIANT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          value.toString();
    };
  }

  /**
   * Writes a value as JSON. What JSON has no form for is its {@link #text} in a string: dates,
   * bytes, NaN and the infinities, and the keys of a map.
   */
  public static void write(JsonGenerator json, @Nullable Object value, Type type)
      throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (type instanceof Type.ArrayOf array) {
      json.writeStartArray();
      for (Object element : (List<?>) value) {
        write(json, element, array.element());
      }
      json.writeEndArray();
    } else if (type instanceof Type.MapOf map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        json.writeFieldName(text(entry.getKey(), map.key()));
        write(json, entry.getValue(), map.value());
      }
      json.writeEndObject();
    } else if (type instanceof Type.Struct struct) {
      json.writeStartObject();
      int index = 0;
      for (Column field : struct.fields()) {
        json.writeFieldName(field.name());
        write(json, ((Row) value).get(index++), field.type());
      }
      json.writeEndObject();
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      json.writeNumber(text(value, type));
    } else {
      json.writeString(text(value, type));
    }
  }

  private static String json(Object value, Type type) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      write(json, value, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static String withSeconds(LocalDateTime time) {
    return time.toLocalDate() + "T" + withSeconds(time.toLocalTime());
  }

  private static String withSeconds(LocalTime time) {
    boolean wholeMinute = time.equals(time.truncatedTo(ChronoUnit.MINUTES));
    return wholeMinute ? time + ":00" : time.toString();
  }
}
