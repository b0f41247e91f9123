package dev.tarn.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.type.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Writes the form that {@link ModelJson} describes. */
final class ModelWriter {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private ModelWriter() {}

  static JsonNode write(Object value) {
    if (value instanceof String || value instanceof UUID) {
      return NODES.textNode(value.toString());
    }
    if (value instanceof Enum<?> constant) {
      return NODES.textNode(constant.name());
    }
    if (value instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    }
    if (value instanceof Integer number) {
      return NODES.numberNode(number);
    }
    if (value instanceof Long number) {
      return NODES.numberNode(number);
    }
    if (value instanceof Instant instant) {
      return NODES.numberNode(instant.toEpochMilli());
    }
    if (value instanceof Duration duration) {
      return NODES.numberNode(duration.toMillis());
    }
    if (value instanceof Name name) {
      return Json.strings(name.parts());
    }
    if (value instanceof Type.Simple
        || value instanceof Type.Decimal
        || value instanceof Type.Temporal
        || value instanceof Type.Sized) {
      return NODES.textNode(ScalarTypes.spell((Type) value));
    }
    // Before the interfaces, which take longer to rule out.
    if (value instanceof Record record) {
      return writeRecord(record);
    }
    if (value instanceof List<?> list) {
      return Json.array(list, ModelWriter::write);
    }
    ObjectNode object = Json.object();
    ((Map<?, ?>) value).forEach((key, item) -> object.set((String) key, write(item)));
    return object;
  }

  private static JsonNode writeRecord(Record record) {
    RecordShape shape = RecordShape.of(record.getClass());
    ObjectNode object = Json.object();
    if (shape.tagged()) {
      object.put(RecordShape.TAG, RecordShape.tag(record.getClass()));
    }
    for (RecordShape.Component component : shape.components()) {
      Object value = component.of(record);
      if (value != null && (component.nullable() || !isBlank(component.type(), value))) {
        object.set(component.name(), write(value));
      }
    }
    return object;
  }

  private static boolean isBlank(Class<?> type, Object value) {
    return (type == boolean.class && !(Boolean) value)
        || (type == List.class && ((List<?>) value).isEmpty())
        || (type == Map.class && ((Map<?, ?>) value).isEmpty());
  }
}
