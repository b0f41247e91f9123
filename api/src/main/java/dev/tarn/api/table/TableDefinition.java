package dev.tarn.api.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.type.Column;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table in terms that no format or protocol owns.
 *
 * @param format in lower case, such as {@code delta} or {@code csv}
 * @param location a URL or an absolute path; null asks for a managed table
 */
public record TableDefinition(
    String format,
    @Nullable String location,
    List<Column> columns,
    Layout layout,
    @Nullable String comment,
    Map<String, String> properties) {
  /** As a new table's format in a federated catalog, leaves the choice to its source. */
  public static final String SOURCE_FORMAT = "source";

  /** As a new table's format in a native catalog, stands for that of the files at its location. */
  public static final String ANY_FORMAT = "any";

  public TableDefinition {
    format = format.toLowerCase(Locale.ROOT);
    columns = List.copyOf(columns);
    requireNonNull(layout, "layout");
    properties = PropertyMaps.copyOf(properties);
  }

  /** A managed, unpartitioned table. */
  public static TableDefinition of(String format, List<Column> columns) {
    return new TableDefinition(format, null, columns, Layout.NONE, null, Map.of());
  }

  /** The Delta, Iceberg, Paimon or Parquet table that a folder or a metadata file holds. */
  public static TableDefinition at(String location) {
    return of(ANY_FORMAT, List.of()).withLocation(location);
  }

  /** Starts the definition of a table in a format such as {@code paimon}. */
  public static TableBuilder newBuilder(String format) {
    return new TableBuilder(format);
  }

  public TableDefinition withFormat(String format) {
    return new TableDefinition(format, location, columns, layout, comment, properties);
  }

  public TableDefinition withLocation(@Nullable String location) {
    return new TableDefinition(format, location, columns, layout, comment, properties);
  }

  public TableDefinition withColumns(List<Column> columns) {
    return new TableDefinition(format, location, columns, layout, comment, properties);
  }

  public TableDefinition withLayout(Layout layout) {
    return new TableDefinition(format, location, columns, layout, comment, properties);
  }

  public TableDefinition withComment(@Nullable String comment) {
    return new TableDefinition(format, location, columns, layout, comment, properties);
  }

  public TableDefinition withProperties(Map<String, String> properties) {
    return new TableDefinition(format, location, columns, layout, comment, properties);
  }
}
