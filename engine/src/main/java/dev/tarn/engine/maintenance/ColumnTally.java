package dev.tarn.engine.maintenance;

import dev.tarn.api.PageRequest;
import dev.tarn.api.maintenance.ColumnStatistics;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.sql.SourceTypes;
import dev.tarn.engine.sql.TimeCounts;
import dev.tarn.formats.table.Analysis;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** One column's statistics, as they add up over queries of parts of its table. */
final class ColumnTally {
  /** How many results {@link #aggregates} has. */
  static final int RESULTS = 6;

  /** Longer text is no help to a planner. */
  private static final int LONGEST_BOUND = 256;

  private final Column column;
  private final Type type;
  private final Analysis.@Nullable Sketch sketch;
  private long values;
  private long totalLength;
  private long maxLength;
  private @Nullable Object min;
  private @Nullable Object max;

  /** A query must be able to read the column. Of one with parts only the nulls are counted. */
  ColumnTally(Column column, Analysis analysis) {
    this.column = column;
    this.type = SourceTypes.readable(column.type()).orElseThrow();
    this.sketch =
        type instanceof Type.Struct || type instanceof Type.ArrayOf || type instanceof Type.MapOf
            ? null
            : analysis.sketch(column);
  }

  /** The column as a query has it. */
  Column queried() {
    return Column.of(column.name(), type);
  }

  /** The SQL of what {@link #add} takes. On its way each value is handed to the sketch. */
  String aggregates(String value, DuckDb database) throws Declined {
    if (sketch == null) {
      return "count(%s), NULL, NULL, 0, 0, 0".formatted(value);
    }
    String sink = database.newSink(carrier(), sent -> sketch.add(received(sent)));
    String ordered = isFloating() ? "nullif(%s, 'NaN')".formatted(value) : value;
    String length = !hasLength() ? "0" : (isText() ? "strlen(" : "octet_length(") + value + ")";
    return "count(%s), %s, %s, sum(%4$s)::BIGINT, max(%4$s)::BIGINT, count(%5$s(%6$s))"
        .formatted(value, bound("min", ordered), bound("max", ordered), length, sink, sent(value));
  }

  private String bound(String extreme, String value) {
    if (type.equals(Type.BINARY)) {
      return "NULL";
    }
    String bound = sent("%s(%s)".formatted(extreme, value));
    return isText() ? "left(%s, %s)".formatted(bound, LONGEST_BOUND + 1) : bound;
  }

  void add(ResultSet row, int first) throws SQLException {
    values += row.getLong(first);
    min = merge(min, row.getObject(first + 1), BinaryOperator.minBy(ColumnTally::compare));
    max = merge(max, row.getObject(first + 2), BinaryOperator.maxBy(ColumnTally::compare));
    totalLength += row.getLong(first + 3);
    maxLength = Math.max(maxLength, row.getLong(first + 4));
  }

  private @Nullable Object merge(
      @Nullable Object known, @Nullable Object sent, BinaryOperator<Object> choice) {
    if (sent == null) {
      return known;
    }
    return known == null ? received(sent) : choice.apply(known, received(sent));
  }

  @SuppressWarnings("unchecked")
  private static int compare(Object one, Object other) {
    return one instanceof String || one instanceof UUID
        ? PageRequest.ORDER.compare(one.toString(), other.toString())
        : ((Comparable<Object>) one).compareTo(other);
  }

  ColumnStatistics result(long rows) {
    boolean measured = hasLength() && values > 0;
    return new ColumnStatistics(
        column.name(),
        column.type(),
        rows - values,
        sketch == null ? null : Long.valueOf(Math.min(values, sketch.distinct())),
        ifShort(min),
        ifShort(max),
        measured ? Long.valueOf((totalLength + values - 1) / values) : null,
        measured ? Long.valueOf(maxLength) : null);
  }

  private static @Nullable Object ifShort(@Nullable Object bound) {
    return bound instanceof String text && text.length() > LONGEST_BOUND ? null : bound;
  }

  /** Values cross from DuckDB in one of three classes, each of which is exact. */
  private Class<?> carrier() {
    if (isFloating()) {
      return Double.class;
    }
    return TimeCounts.isCounted(type)
            || List.of(Type.BOOLEAN, Type.BYTE, Type.SHORT, Type.INT, Type.LONG).contains(type)
        ? Long.class
        : String.class;
  }

  private String sent(String value) {
    if (TimeCounts.isCounted(type)) {
      return TimeCounts.count(value, type);
    }
    if (type.equals(Type.BINARY)) {
      return "hex(" + value + ")";
    }
    return value + (carrier() == Long.class ? "::BIGINT" : isFloating() ? "::DOUBLE" : "::VARCHAR");
  }

  private Object received(Object sent) {
    return switch (type.kind()) {
      case BOOLEAN -> (Long) sent != 0;
      case BYTE -> ((Long) sent).byteValue();
      case SHORT -> ((Long) sent).shortValue();
      case INT -> ((Long) sent).intValue();
      case FLOAT -> ((Double) sent).floatValue();
      case DECIMAL -> new BigDecimal((String) sent);
      case DATE, TIME, TIMESTAMP, TIMESTAMP_NTZ -> TimeCounts.value(type, (Long) sent);
      case UUID -> UUID.fromString((String) sent);
      case BINARY -> HexFormat.of().parseHex((String) sent);
      case LONG, DOUBLE, STRING -> sent;
      case NULL,
          CHAR,
          VARCHAR,
          FIXED,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          ARRAY,
          MAP,
          STRUCT,
          VARIANT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          throw new IllegalStateException("No query sends a value of " + type);
    };
  }

  private boolean isFloating() {
    return type.equals(Type.FLOAT) || type.equals(Type.DOUBLE);
  }

  private boolean isText() {
    return type.equals(Type.STRING);
  }

  private boolean hasLength() {
    return isText() || type.equals(Type.BINARY);
  }
}
