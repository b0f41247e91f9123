package dev.tarn.api.function;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one engine computes a function.
 *
 * @param engine such as {@code spark}; its case does not matter
 * @param language such as {@code sql}, {@code java} or {@code python}
 * @param code an expression or a body
 * @param entryPoint a class or a handler, which {@code resources} may hold
 */
public record Implementation(
    String engine,
    String language,
    @Nullable String code,
    @Nullable String entryPoint,
    List<Resource> resources,
    Map<String, String> properties) {
  public Implementation {
    resources = List.copyOf(resources);
    properties = PropertyMaps.copyOf(properties);
    if (engine.isBlank() || language.isBlank() || (code == null && entryPoint == null)) {
      throw new InvalidArgumentException(
          "A function's implementation needs an engine, a language, and code or an entry point.");
    }
  }

  /** One that is all in its code. */
  public static Implementation of(String engine, String language, String code) {
    return new Implementation(engine, language, code, null, List.of(), Map.of());
  }

  public boolean isIn(String otherLanguage) {
    return language.equalsIgnoreCase(otherLanguage);
  }

  /**
   * A file that an engine needs.
   *
   * @param type {@code jar}, {@code file} or {@code archive}
   */
  public record Resource(String type, String uri) {}
}
