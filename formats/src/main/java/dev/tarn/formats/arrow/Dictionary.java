package dev.tarn.formats.arrow;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The values that a field's numbers stand for. Later messages may add to them. */
final class Dictionary {
  /** By the number of their first value. */
  private final NavigableMap<Long, Values> parts = new TreeMap<>();

  private long length;
  private long bytes;

  void add(Values values, long size) {
    parts.put(length, values);
    length += values.length();
    bytes += size;
  }

  long bytes() {
    return bytes;
  }

  @Nullable Object get(long index) {
    Map.Entry<Long, Values> part = Objects.requireNonNull(parts.floorEntry(index));
    return part.getValue().get(index - part.getKey());
  }
}
