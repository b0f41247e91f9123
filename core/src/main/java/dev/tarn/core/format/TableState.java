package dev.tarn.core.format;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.table.TableDefinition;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table at one moment. This is stored, so the keys of {@code marks} are part of the store's
 * format.
 *
 * @param definition the neutral description, derived from the format's own state
 * @param marks whatever the format needs to find that state again and to tell whether it has
 *     changed; empty while the table has no files
 */
public record TableState(TableDefinition definition, Map<String, String> marks) {
  public TableState {
    marks = PropertyMaps.copyOf(marks);
  }

  /** A table that is only what its client declared. */
  public static TableState declared(TableDefinition definition) {
    return new TableState(definition, Map.of());
  }

  /** The same state, with the location that the table's folder now has. */
  public TableState moved(Relocation relocation) {
    return new TableState(
        definition.withLocation(relocation.applyUrl(requireNonNull(definition.location()))), marks);
  }

  /** The same state with one mark set, or removed if {@code value} is null. */
  public TableState withMark(String key, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(marks);
    changed.compute(key, (same, former) -> value);
    return new TableState(definition, changed);
  }
}
