package dev.tarn.api.function;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A function in terms that no protocol owns.
 *
 * @param overloads at least one. Protocols that have no overloading show the first.
 */
public record FunctionDefinition(
    Kind kind,
    boolean deterministic,
    List<Overload> overloads,
    @Nullable String comment,
    Map<String, String> properties) {
  public FunctionDefinition {
    requireNonNull(kind, "kind");
    overloads = List.copyOf(overloads);
    properties = PropertyMaps.copyOf(properties);
    if (overloads.isEmpty()) {
      throw new InvalidArgumentException("A function needs at least one definition.");
    }
  }

  /** What a function makes of rows. */
  public enum Kind {
    SCALAR,
    AGGREGATE,
    TABLE
  }
}
