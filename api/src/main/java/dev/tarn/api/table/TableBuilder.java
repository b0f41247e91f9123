package dev.tarn.api.table;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a {@link TableDefinition} together. */
public final class TableBuilder {
  private final String format;
  private final List<Column> columns = new ArrayList<>();
  private final List<Expression> partitioning = new ArrayList<>();
  private final Map<String, String> properties = new HashMap<>();
  private List<String> key = List.of();
  private @Nullable String comment;
  private @Nullable String location;

  TableBuilder(String format) {
    this.format = format;
  }

  /** Adds a nullable column. */
  public TableBuilder column(String name, Type type) {
    return column(Column.of(name, type));
  }

  public TableBuilder column(Column column) {
    columns.add(column);
    return this;
  }

  /** Sets the primary key, whose columns become NOT NULL. */
  public TableBuilder primaryKey(String... names) {
    key = List.of(names);
    return this;
  }

  /** Partitions by the values of columns. */
  public TableBuilder partitionKeys(String... names) {
    Stream.of(names).map(Expression::field).forEach(partitioning::add);
    return this;
  }

  /** Partitions by a transform, such as {@code Expression.call("day", Expression.field("at"))}. */
  public TableBuilder partitionBy(Expression transform) {
    partitioning.add(transform);
    return this;
  }

  /** Sets a property, which Paimon calls an option. */
  public TableBuilder option(String name, String value) {
    properties.put(name, value);
    return this;
  }

  public TableBuilder comment(String comment) {
    this.comment = comment;
    return this;
  }

  /** Makes the table external, at a URL or an absolute path. */
  public TableBuilder location(String location) {
    this.location = location;
    return this;
  }

  public TableDefinition build() {
    List<Layout.Index> indexes =
        key.isEmpty()
            ? List.of()
            : List.of(
                new Layout.Index(
                    Layout.Index.Kind.PRIMARY_KEY,
                    null,
                    key.stream().map(name -> new Expression.Field(List.of(name))).toList()));
    return new TableDefinition(
        format,
        location,
        columns.stream()
            .map(column -> key.contains(column.name()) ? column.notNull() : column)
            .toList(),
        new Layout(partitioning, List.of(), Layout.Distribution.NONE, indexes),
        comment,
        properties);
  }
}
