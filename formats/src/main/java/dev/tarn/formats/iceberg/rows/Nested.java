package dev.tarn.formats.iceberg.rows;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies the conversion of a value to those in a list or a map, passing nulls through. */
final class Nested {
  private Nested() {}

  static @Nullable Object nullOr(@Nullable Object value, UnaryOperator<Object> convert) {
    return value == null ? null : convert.apply(value);
  }

  static List<@Nullable Object> list(Object list, UnaryOperator<Object> elements) {
    List<@Nullable Object> converted = new ArrayList<>();
    for (Object element : (Collection<?>) list) {
      converted.add(nullOr(element, elements));
    }
    return converted;
  }

  static Map<Object, @Nullable Object> map(
      Object map, UnaryOperator<Object> keys, UnaryOperator<Object> values) {
    Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
    ((Map<?, ?>) map)
        .forEach((key, value) -> converted.put(keys.apply(key), nullOr(value, values)));
    return converted;
  }
}
