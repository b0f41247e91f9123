package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.format.ViewState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view, with the folder for the metadata files that are made of it.
 *
 * @param author who last wrote its query; null if that was not recorded
 */
public record ViewBody(ViewState state, String folder, @Nullable Author author) implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.VIEW;
  }

  @Override
  public @Nullable String comment() {
    return state.comment();
  }

  @Override
  public Map<String, String> properties() {
    return state.properties();
  }

  @Override
  public List<String> claims() {
    return List.of(folder);
  }

  @Override
  public boolean managed() {
    return true;
  }
}
