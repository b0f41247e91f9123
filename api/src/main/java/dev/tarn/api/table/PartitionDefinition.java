package dev.tarn.api.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that share a value in each partition column.
 *
 * @param properties its source's settings, such as {@code location}
 */
public record PartitionDefinition(List<Value> values, Map<String, String> properties) {
  public PartitionDefinition {
    values = List.copyOf(values);
    properties = PropertyMaps.copyOf(properties);
  }

  /** What one column holds, as text; a null {@code text} is SQL's NULL. */
  public record Value(String column, Type type, @Nullable String text) {
    public Value {
      requireNonNull(column, "column");
      requireNonNull(type, "type");
    }
  }
}
