package dev.tarn.providers.source;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.storage.Location;

/**
 * The property {@code warehouse} of a lakehouse catalog whose backend does not choose locations.
 */
public final class Warehouse {
  public static final String PROPERTY = "warehouse";

  private Warehouse() {}

  public static Location of(CatalogProperties properties) {
    String text = properties.required(PROPERTY, "file:///data/warehouse");
    try {
      return Location.parseLiteral(text);
    } catch (InvalidArgumentException e) {
      throw properties.invalid(
          PROPERTY, "must be an absolute path, or a URL such as file:///data/warehouse");
    }
  }

  /** Refuses a name that would lead out of its parent's folder, where it becomes part of a path. */
  public static void checkSegment(Name name) {
    if (!isSegment(name.last())) {
      throw new InvalidArgumentException(
          "'%s' cannot be a name in the catalog %s, which makes a folder of it. Leave out slashes."
              .formatted(name.last(), name.prefix(2).display()));
    }
  }

  public static boolean isSegment(String name) {
    return !name.contains("/") && !name.equals(".") && !name.equals("..");
  }
}
