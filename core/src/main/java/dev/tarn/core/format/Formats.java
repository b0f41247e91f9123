package dev.tarn.core.format;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The formats that this installation has. */
public final class Formats {
  private final Map<String, TableFormat> tables = new TreeMap<>();
  private final Map<String, ViewFormat> views = new TreeMap<>();

  public Formats(List<TableFormat> tables, List<ViewFormat> views) {
    tables.forEach(format -> this.tables.put(format.name(), format));
    views.forEach(format -> this.views.put(format.name(), format));
  }

  public TableFormat table(String name) {
    return find(tables, "table", name);
  }

  public DocumentFormat documents(String name) {
    if (table(name) instanceof DocumentFormat format) {
      return format;
    }
    throw new UnsupportedException(
        "Commits to %s tables do not go through the catalog.".formatted(name));
  }

  /** The locations that these properties name to any format. */
  public List<String> locationsIn(Map<String, String> properties) {
    return tables.values().stream()
        .flatMap(format -> format.locationsIn(properties).stream())
        .toList();
  }

  public ViewFormat view(String name) {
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
  public boolean isMirrored(String name) {
    return tables.values().stream()
        .flatMap(
            format ->
                format instanceof DocumentFormat documents
                    ? documents.mirror().stream()
                    : Stream.empty())
        .anyMatch(mirror -> mirror.sources().contains(name));
  }
}
