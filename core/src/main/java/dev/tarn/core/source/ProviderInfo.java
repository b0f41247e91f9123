package dev.tarn.core.source;

import dev.tarn.api.CatalogType;
import java.util.List;

/**
 * A provider, as a form for a new catalog shows it.
 *
 * @param properties the usual ones. Its connector may take more.
 */
public record ProviderInfo(String name, CatalogType type, List<Property> properties) {
  /**
   * A property of a catalog.
   *
   * @param choices empty if it is free text
   */
  public record Property(
      String name, boolean required, boolean secret, String hint, List<String> choices) {
    public static Property required(String name, String hint) {
      return new Property(name, true, false, hint, List.of());
    }

    public static Property optional(String name, String hint) {
      return new Property(name, false, false, hint, List.of());
    }

    public static Property secret(String name, String hint) {
      return new Property(name, false, true, hint, List.of());
    }

    public Property among(List<String> values) {
      return new Property(name, required, secret, hint, values);
    }
  }
}
