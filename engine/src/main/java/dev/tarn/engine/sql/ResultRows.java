package dev.tarn.engine.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.AbstractIterator;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.sql.text.QueryText;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a query, which DuckDB computes as they are asked for. */
final class ResultRows extends AbstractIterator<Row> implements RowReader {
  private final Execution execution;
  private final List<Column> columns;
  private final QueryText text;
  private final ResultSet result;

  ResultRows(Execution execution, PlannedQuery query) {
    this.execution = execution;
    this.columns = query.columns();
    String values =
        IntStream.range(0, columns.size())
            .mapToObj(i -> sent(Sql.column(i), columns.get(i).type()))
            .collect(joining(", "));
    this.text = QueryText.join("SELECT " + values + " FROM (", query.text(), ")");
    try {
      this.result = execution.database().stream(text.toString(), execution.progress());
    } catch (Declined e) {
      throw QueryErrors.of(e, text);
    }
    execution.endProgress();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  protected @Nullable Row computeNext() {
    try {
      if (!result.next()) {
        execution.requireRunning();
        return endOfData();
      }
      @Nullable Object[] values = new Object[columns.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = received(result.getObject(i + 1), columns.get(i).type());
      }
      return Row.of(values);
    } catch (SQLException e) {
      execution.requireRunning();
      throw QueryErrors.of(new Declined(e), text);
    }
  }

  @Override
  public void close() {
    execution.close();
  }

  /** A value in a form that JDBC hands over exactly. */
  private static String sent(String value, Type type) {
    if (TimeCounts.isCounted(type)) {
      String misfit =
          type.kind() == Type.Kind.TIME
              ? "%s = TIME '24:00:00'"
              : "%s IN ('infinity', '-infinity')";
      return "CASE WHEN %s THEN error('The result has the value ' || %s || ', which no column of the type %s holds. Cast it to VARCHAR') ELSE %s END"
          .formatted(misfit.formatted(value), value, type, TimeCounts.count(value, type));
    }
    // A lambda hides what has its name further out, and longer text lies further in.
    String item = "e" + value.length();
    if (type instanceof Type.ArrayOf array) {
      return "list_transform(%s, lambda %s: %s)"
          .formatted(value, item, sent(item, array.element()));
    }
    if (type instanceof Type.MapOf map) {
      return sent("map_entries(" + value + ")", entries(map));
    }
    if (type instanceof Type.Struct struct) {
      String fields =
          IntStream.range(0, struct.fields().size())
              .mapToObj(
                  i ->
                      Sql.column(i)
                          + " := "
                          + sent(
                              "struct_extract_at(%s, %s)".formatted(value, i + 1),
                              struct.fields().get(i).type()))
              .collect(joining(", "));
      return "CASE WHEN %s IS NOT NULL THEN struct_pack(%s) END".formatted(value, fields);
    }
    return value;
  }

  private static @Nullable Object received(@Nullable Object value, Type type) throws SQLException {
    if (value == null) {
      return null;
    }
    if (TimeCounts.isCounted(type)) {
      return TimeCounts.value(type, ((Number) value).longValue());
    }
    if (type instanceof Type.ArrayOf array) {
      List<@Nullable Object> items = new ArrayList<>();
      for (Object item : (Object[]) ((Array) value).getArray()) {
        items.add(received(item, array.element()));
      }
      return items;
    }
    if (type instanceof Type.MapOf map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (Object entry : (List<?>) requireNonNull(received(value, entries(map)))) {
        entries.put(((Row) entry).get(0), ((Row) entry).get(1));
      }
      return entries;
    }
    if (type instanceof Type.Struct struct) {
      @Nullable Object[] fields = ((Struct) value).getAttributes();
      for (int i = 0; i < fields.length; i++) {
        fields[i] = received(fields[i], struct.fields().get(i).type());
      }
      return Row.of(fields);
    }
    return value instanceof Blob blob ? bytes(blob) : value;
  }

  private static byte[] bytes(Blob blob) throws SQLException {
    return blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length());
  }

  private static Type entries(Type.MapOf map) {
    return Type.array(Type.struct(Column.of("key", map.key()), Column.of("value", map.value())));
  }
}
