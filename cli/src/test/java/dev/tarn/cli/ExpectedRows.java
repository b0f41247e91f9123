package dev.tarn.cli;

import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.values.EpochMicros;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * What other programs must read from a table, as JSON. Every simple value is text that each of them
 * can make: times are counts of days or microseconds, floats the bits of a double, and bytes hex.
 */
record ExpectedRows(
    String name,
    String format,
    String location,
    List<Field> columns,
    List<Object> rows,
    List<RowFilter> filters) {
  record Field(String name, String type, boolean partition, boolean added, boolean widened) {}

  static ExpectedRows of(RandomTable model, TableInfo table, List<RowFilter> filters) {
    return new ExpectedRows(
        model.toString(),
        model.format,
        table.definition().location(),
        model.columns.stream()
            .map(
                column ->
                    new Field(
                        column.name(),
                        column.type().toString(),
                        model.partitions.containsKey(column.name()),
                        model.added.contains(column.name()),
                        model.widened.contains(column.name())))
            .toList(),
        model.rows().stream().map(ExpectedRows::plain).toList(),
        filters);
  }

  private static Object plain(Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.size()).mapToObj(i -> plain(row.get(i))).toList();
    }
    if (value instanceof List<?> list) {
      return list.stream().map(ExpectedRows::plain).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> entries = new HashMap<>();
      map.forEach((key, item) -> entries.put(plain(key), plain(item)));
      return entries;
    }
    return value == null ? null : scalar(value).toString();
  }

  private static Object scalar(Object value) {
    if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return Double.isNaN(number) ? "NaN" : Double.doubleToLongBits(number);
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof LocalDate day) {
      return day.toEpochDay();
    } else if (value instanceof LocalTime time) {
      return time.toNanoOfDay() / 1000;
    } else if (value instanceof LocalDateTime time) {
      return EpochMicros.of(time.toInstant(ZoneOffset.UTC));
    } else if (value instanceof Instant instant) {
      return EpochMicros.of(instant);
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return value instanceof UUID ? value.toString().replace("-", "") : value;
  }
}
