package dev.tarn.formats.values;

import dev.tarn.api.rows.Row;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For those who keep rows in memory. */
public final class HeldRows {
  private HeldRows() {}

  /** About how much memory a value takes. */
  public static long bytes(@Nullable Object value) {
    long bytes = 32;
    // Classes come first: to ask a value for an interface that it lacks is slow.
    if (value instanceof Number || value instanceof Boolean || value instanceof LocalDate) {
      return bytes;
    }
    if (value instanceof String text) {
      bytes += text.length();
    } else if (value instanceof Row row) {
      for (int i = 0; i < row.size(); i++) {
        bytes += bytes(row.get(i));
      }
    } else if (value instanceof byte[] array) {
      bytes += array.length;
    } else if (value instanceof Collection<?> items) {
      bytes += items.stream().mapToLong(HeldRows::bytes).sum();
    } else if (value instanceof Map<?, ?> map) {
      bytes += bytes(map.keySet()) + bytes(map.values());
    }
    return bytes;
  }

  /** A copy that stays as it is, though the row's maker fills its arrays and lists again. */
  public static Row detached(Row row) {
    @Nullable Object[] values = new Object[row.size()];
    Arrays.setAll(values, i -> copy(row.get(i)));
    return Row.of(values);
  }

  private static @Nullable Object copy(@Nullable Object value) {
    if (value instanceof Number || value instanceof String) {
      return value;
    }
    if (value instanceof Row row) {
      return detached(row);
    }
    if (value instanceof byte[] array) {
      return array.clone();
    }
    if (value instanceof List<?> items) {
      return items.stream().map(HeldRows::copy).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, item) -> entries.put(copy(key), copy(item)));
      return entries;
    }
    return value;
  }
}
