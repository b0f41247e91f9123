package dev.tarn.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Type;
import java.lang.reflect.ParameterizedType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the form that {@link ModelJson} describes. Paths name a value's place in errors. */
final class ModelReader {
  /** The records of each sealed interface, by their tags. */
  private static final ClassValue<Map<String, Class<?>>> MEMBERS =
      new ClassValue<>() {
        @Override
        protected Map<String, Class<?>> computeValue(Class<?> sealed) {
          Map<String, Class<?>> members = new HashMap<>();
          for (Class<?> type : sealed.getPermittedSubclasses()) {
            (type.isSealed() ? get(type) : Map.of(RecordShape.tag(type), type))
                .forEach(members::putIfAbsent);
          }
          return members;
        }
      };

  private ModelReader() {}

  static Object read(JsonNode json, java.lang.reflect.Type type, String path) {
    if (!(type instanceof Class<?> target)) {
      ParameterizedType collection = (ParameterizedType) type;
      java.lang.reflect.Type[] arguments = collection.getActualTypeArguments();
      return collection.getRawType().equals(List.class)
          ? readList(json, arguments[0], path)
          : readMap(json, arguments[1], path);
    }

    if (target == Name.class) {
      return new Name(ModelJson.readList(json, String.class));
    }
    if (target == Type.class && json.isTextual()) {
      return ScalarTypes.parse(json.textValue()).orElseThrow(() -> mismatch(path, "a type"));
    }
    if (target.isRecord()) {
      return readRecord(Fields.of(json, path), target);
    }
    if (target.isInterface()) {
      Fields fields = Fields.of(json, path);
      String tag = fields.text(RecordShape.TAG);
      return readRecord(
          fields,
          Optional.ofNullable(MEMBERS.get(target).get(tag))
              .orElseThrow(() -> fields.invalid(RecordShape.TAG, "is unknown: " + tag)));
    }
    return readScalar(json, target, path);
  }

  static List<Object> readList(JsonNode json, java.lang.reflect.Type element, String path) {
    if (!json.isArray()) {
      throw mismatch(path, "an array");
    }
    List<Object> list = new ArrayList<>(json.size());
    json.forEach(item -> list.add(read(item, element, path + "[" + list.size() + "]")));
    return list;
  }

  private static Object readMap(JsonNode json, java.lang.reflect.Type value, String path) {
    Fields fields = Fields.of(json, path);
    Map<String, Object> map = new LinkedHashMap<>();
    json.properties()
        .forEach(
            entry ->
                map.put(
                    entry.getKey(), read(entry.getValue(), value, fields.pathTo(entry.getKey()))));
    return map;
  }

  private static Object readRecord(Fields fields, Class<?> type) {
    RecordShape shape = RecordShape.of(type);
    @Nullable Object[] values = new Object[shape.components().size()];
    for (int i = 0; i < values.length; i++) {
      RecordShape.Component component = shape.components().get(i);
      String name = component.name();
      values[i] =
          fields.has(name)
              ? read(fields.value(name), component.genericType(), fields.pathTo(name))
              : absent(component, fields);
    }
    return shape.create(values);
  }

  private static @Nullable Object absent(RecordShape.Component component, Fields fields) {
    if (component.nullable()) {
      return null;
    }
    if (component.type() == boolean.class) {
      return false;
    }
    if (component.type() == List.class) {
      return List.of();
    }
    if (component.type() == Map.class) {
      return Map.of();
    }
    throw fields.invalid(component.name(), "is required");
  }

  private static Object readScalar(JsonNode json, Class<?> type, String path) {
    if (type == String.class && json.isTextual()) {
      return json.textValue();
    }
    if (type == boolean.class && json.isBoolean()) {
      return json.booleanValue();
    }
    if (type == int.class && json.isInt()) {
      return json.intValue();
    }
    if ((type == long.class || type == Long.class) && (json.isInt() || json.isLong())) {
      return json.longValue();
    }
    if (type == Instant.class && (json.isInt() || json.isLong())) {
      return Instant.ofEpochMilli(json.longValue());
    }
    if (type == Duration.class && (json.isInt() || json.isLong())) {
      return Duration.ofMillis(json.longValue());
    }
    if (type == UUID.class && json.isTextual()) {
      return Ids.parse(json.textValue());
    }
    if (type.isEnum()) {
      for (Object constant : type.getEnumConstants()) {
        if (((Enum<?>) constant).name().equals(json.textValue())) {
          return constant;
        }
      }
    }
    throw mismatch(path, "a valid " + type.getSimpleName());
  }

  private static InvalidArgumentException mismatch(String path, String expected) {
    return new InvalidArgumentException(
        (path.isEmpty() ? "The value" : "'" + path + "'") + " must be " + expected + ".");
  }
}
