package dev.tarn.core.format;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.table.TableDefinition;
import java.util.Map;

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
}
