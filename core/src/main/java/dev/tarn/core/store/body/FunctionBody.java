package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.function.FunctionDefinition;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function. */
public record FunctionBody(FunctionDefinition definition) implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.FUNCTION;
  }

  @Override
  public @Nullable String comment() {
    return definition.comment();
  }

  @Override
  public Map<String, String> properties() {
    return definition.properties();
  }
}
