package dev.tarn.core.format;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.storage.Location;

/** Says where files are now that their folder has been moved or copied. */
@FunctionalInterface
public interface Relocation {
  Relocation NONE = former -> former;

  /** The same location if it has stayed where it was. */
  Location apply(Location former);

  /** For a path as Iceberg spells one. Text that names nothing which moved is left as it is. */
  default String applyLiteral(String former) {
    try {
      Location location = Location.parseLiteral(former);
      Location moved = apply(location);
      return moved.equals(location) ? former : moved.toLiteral();
    } catch (InvalidArgumentException e) {
      return former;
    }
  }

  /** Like {@link #applyLiteral}, for a URL. */
  default String applyUrl(String former) {
    try {
      Location location = Location.parse(former);
      Location moved = apply(location);
      return moved.equals(location) ? former : moved.toString();
    } catch (InvalidArgumentException e) {
      return former;
    }
  }
}
