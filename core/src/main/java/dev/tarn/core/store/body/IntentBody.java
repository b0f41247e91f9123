package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.format.TableState;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A change whose commit point is in a table's files, from before they are written until the store
 * has followed. It is only ever reserved.
 *
 * @param renames whether the table is to take the name that this holds
 */
public record IntentBody(UUID table, boolean renames, TableState planned) implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.TABLE;
  }

  @Override
  public @Nullable String comment() {
    return null;
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
