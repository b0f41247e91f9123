package dev.tarn.api.function;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A function. */
public record FunctionInfo(UUID id, Name name, FunctionDefinition definition, Audit audit)
    implements ObjectInfo {
  @Override
  public @Nullable String comment() {
    return definition.comment();
  }

  @Override
  public Map<String, String> properties() {
    return definition.properties();
  }
}
