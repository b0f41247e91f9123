package dev.tarn.server.http;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;

/**
 * The warehouse by which Iceberg's and Paimon's clients choose a catalog, and which comes back to
 * them as the prefix of their paths.
 */
public final class Warehouses {
  private static final String DEFAULT = "main";

  private Warehouses() {}

  /** The prefix for the warehouse that a request's query names, if that exists. */
  public static String prefix(Call call) {
    String warehouse = requireNonNullElse(call.optionalQuery("warehouse"), DEFAULT);
    call.tarn().catalogs().load(catalog(call, warehouse));
    return warehouse;
  }

  /** The catalog that a request's path names, or the default one. */
  public static Name catalog(Call call) {
    return catalog(call, call.hasSegment("prefix") ? call.segment("prefix") : DEFAULT);
  }

  public static Name catalog(Call call, String warehouse) {
    Name name = Name.parse(warehouse);
    if (name.size() > 2) {
      throw new InvalidArgumentException(
          "A warehouse is catalog or metalake.catalog, not '" + warehouse + "'.");
    }
    return name.size() == 2
        ? name
        : Name.of(
            call.hasSegment("metalake") ? call.segment("metalake") : Tarn.DEFAULT_METALAKE,
            name.last());
  }
}
