package dev.tarn.core;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.format.DocumentFormat;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.ViewFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The formats that this installation has. */
final class Formats {
  private final Map<String, TableFormat> tables = new TreeMap<>();
  private final Map<String, ViewFormat> views = new TreeMap<>();

  Formats(List<TableFormat> tables, List<ViewFormat> views) {
    tables.forEach(format -> this.tables.put(format.name(), format));
    views.forEach(format -> this.views.put(format.name(), format));
  }

  TableFormat table(String name) {
    return find(tables, "table", name);
  }

  DocumentFormat documents(String name) {
    if (table(name) instanceof DocumentFormat format) {
      return format;
    }
    throw new UnsupportedException(
        "Commits to %s tables do not go through the catalog.".formatted(name));
  }

  /** The locations that these properties name to any format. */
  List<String> locationsIn(Map<String, String> properties) {
    return tables.values().stream()
        .flatMap(format -> format.locationsIn(properties).stream())
        .toList();
  }

  ViewFormat view(String name) {
    return find(views, "view", name);
  }

  private static <F> F find(Map<String, F> formats, String noun, String name) {
    F format = formats.get(name);
    if (format == null) {
      throw new InvalidArgumentException(
          "'%s' is not a %s format. Use one of: %s."
              .formatted(name, noun, String.join(", ", formats.keySet())));
    }
    return format;
  }

  /** Whether a table of this format may have a {@link Mirror}. */
  boolean isMirrored(String name) {
    return tables.values().stream()
        .flatMap(
            format ->
                format instanceof DocumentFormat documents
                    ? documents.mirror().stream()
                    : Stream.empty())
        .anyMatch(mirror -> mirror.sources().contains(name));
  }
}
