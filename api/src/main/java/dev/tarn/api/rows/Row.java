package dev.tarn.api.rows;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of a row or a struct, in the order of its columns.
 *
 * <table>
 *   <caption>The class of a value</caption>
 *   <tr><td>NULL<td>always null
 *   <tr><td>BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE<td>their boxes
 *   <tr><td>DECIMAL<td>{@code BigDecimal}
 *   <tr><td>DATE, TIME<td>{@code LocalDate}, {@code LocalTime}
 *   <tr><td>TIMESTAMP, TIMESTAMP_NTZ<td>{@code Instant}, {@code LocalDateTime}
 *   <tr><td>STRING, CHAR, VARCHAR<td>{@code String}
 *   <tr><td>BINARY, FIXED<td>{@code byte[]}
 *   <tr><td>UUID<td>{@code UUID}
 *   <tr><td>ARRAY, MAP, STRUCT<td>{@code List}, {@code Map}, {@code Row}
 * </table>
 *
 * <p>Rows are equal if their values are, with byte arrays compared by content at any depth.
 */
public final class Row {
  private final @Nullable Object[] values;

  private Row(@Nullable Object[] values) {
    this.values = values;
  }

  /** A row that takes over {@code values}: the caller must leave the array alone afterwards. */
  public static Row of(@Nullable Object... values) {
    return new Row(values);
  }

  public int size() {
    return values.length;
  }

  public @Nullable Object get(int index) {
    return values[index];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row && Arrays.equals(content(), row.content());
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(content());
  }

  @Override
  public String toString() {
    return Arrays.deepToString(values);
  }

  private @Nullable Object[] content() {
    @Nullable Object[] content = new Object[values.length];
    Arrays.setAll(content, i -> comparable(values[i]));
    return content;
  }

  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Row::comparable).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new HashMap<>();
      map.forEach((key, item) -> copy.put(comparable(key), comparable(item)));
      return copy;
    }
    return value;
  }
}
