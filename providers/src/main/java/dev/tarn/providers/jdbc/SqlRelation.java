package dev.tarn.providers.jdbc;

import static java.util.stream.Collectors.joining;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.source.SourceRelation;
import dev.tarn.formats.table.Conditions;
import dev.tarn.formats.table.Filter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a database's table or view.
 *
 * @param from its name in the database's SQL
 * @param setup the statements that begin a read
 */
public record SqlRelation(
    Database database, ObjectRef relation, String from, List<SqlColumn> all, List<String> setup)
    implements SourceRelation {
  @Override
  public List<Column> columns() {
    List<SqlColumn> open = all.stream().filter(column -> column.fallback().isPresent()).toList();
    Map<String, Type> settled = open.isEmpty() ? Map.of() : survey(open);
    return all.stream()
        .map(SqlColumn::column)
        .map(column -> column.withType(settled.getOrDefault(column.name(), column.type())))
        .toList();
  }

  @Override
  public RowReader read(SourceReads.Request request) {
    List<Column> wanted = request.columns();
    List<SqlColumn> selected = wanted.stream().map(this::current).toList();
    return new Cursor(
        this,
        query(request),
        wanted,
        row -> {
          @Nullable Object[] values = new Object[selected.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = value(selected.get(i), row, i + 1, wanted.get(i).type());
          }
          return Row.of(values);
        });
  }

  @Override
  public String explain(SourceReads.Request request) {
    return query(request).toString();
  }

  private Clause query(SourceReads.Request request) {
    Clause where =
        where(
            Conditions.toFilter(request.condition(), all.stream().map(SqlColumn::column).toList()));
    return new Clause(
        select(request.columns().stream().map(this::current).toList())
            + (where.equals(Clause.TRUE) ? "" : " WHERE " + where.sql()),
        where.arguments());
  }

  private String select(List<SqlColumn> columns) {
    return "SELECT %s FROM %s"
        .formatted(
            columns.isEmpty()
                ? "1"
                : columns.stream().map(SqlColumn::selected).collect(joining(", ")),
            from);
  }

  private Clause where(Filter filter) {
    if (filter instanceof Filter.And and) {
      return Clause.and(and.parts().stream().map(this::where).toList());
    }
    if (filter instanceof Filter.Or or) {
      return Clause.or(or.parts().stream().map(this::where).toList());
    }
    if (filter instanceof Filter.IsNull test) {
      return named(test.column()).orElseThrow().isNull(test.wanted());
    }
    Filter.Compare test = (Filter.Compare) filter;
    SqlColumn column = named(test.column()).orElseThrow();
    Clause exact = column.compare(test.operator(), test.value());
    return exact.equals(Clause.TRUE) ? column.isNull(false) : exact;
  }

  private Map<String, Type> survey(List<SqlColumn> open) {
    List<TypeSurvey> surveys = open.stream().map(TypeSurvey::new).toList();
    int rows = 0;
    try (RowReader cursor =
        new Cursor(
            this,
            new Clause(select(open) + " LIMIT " + TypeSurvey.ROWS, List.of()),
            List.of(),
            row -> {
              for (int i = 0; i < surveys.size(); i++) {
                surveys.get(i).see(row, i + 1);
              }
              return Row.of();
            })) {
      for (; cursor.hasNext(); rows++) {
        cursor.next();
      }
    }
    Map<String, Type> types = new HashMap<>();
    for (int i = 0; i < open.size(); i++) {
      types.put(open.get(i).column().name(), surveys.get(i).type(rows < TypeSurvey.ROWS));
    }
    return types;
  }

  private SqlColumn current(Column wanted) {
    Type type = wanted.type();
    return named(wanted.name())
        .filter(
            now ->
                now.column().type().equals(type)
                    || now.fallback()
                        .filter(
                            other ->
                                other.equals(type) || type.kind() == now.column().type().kind())
                        .isPresent())
        .orElseThrow(
            () ->
                new ConflictException(
                    "The %s no longer has the column %s. Try again.".formatted(relation, wanted)));
  }

  private Optional<SqlColumn> named(String name) {
    return all.stream().filter(column -> column.column().name().equals(name)).findFirst();
  }

  private @Nullable Object value(SqlColumn column, ResultSet row, int index, Type type)
      throws SQLException {
    try {
      return column.read(row, index, type);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new UnsupportedException(
          "The column %s is read as %s, which cannot hold its value '%.60s'. Leave the column out, or read a view in the database that casts it."
              .formatted(column.column().quotedName(), type, row.getString(index)),
          e);
    }
  }
}
