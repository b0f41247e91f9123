package dev.tarn.core.format;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.cache.ReadSet;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The formats that this installation has. A format may read anything, so to be given one forfeits
 * caching. What can be cached is read through {@link #watch}.
 */
public final class Formats {
  private final Map<String, TableFormat> tables;
  private final Map<String, ViewFormat> views;
  private final ReadSet reads;

  public Formats(List<TableFormat> tables, List<ViewFormat> views) {
    this(new TreeMap<>(), new TreeMap<>(), ReadSet.UNTRACKED);
    tables.forEach(format -> this.tables.put(format.name(), format));
    views.forEach(format -> this.views.put(format.name(), format));
  }

  private Formats(Map<String, TableFormat> tables, Map<String, ViewFormat> views, ReadSet reads) {
    this.tables = tables;
    this.views = views;
    this.reads = reads;
  }

  public Formats readBy(ReadSet reads) {
    return new Formats(tables, views, reads);
  }

  public TableFormat table(String name) {
    reads.forfeit();
    return find(tables, "table", name);
  }

  public DocumentFormat documents(String name) {
    return DocumentFormat.of(table(name));
  }

  public ViewFormat view(String name) {
    reads.forfeit();
    return find(views, "view", name);
  }

  /** The reads of a table that its format's {@link TableFormat#watch} vouches for. */
  public WatchedTable watch(TableState state, Location location) {
    return new WatchedTable(
        find(tables, "table", state.definition().format()), state, location, reads);
  }

  /** The locations that these properties name to any format. */
  public List<String> locationsIn(Map<String, String> properties) {
    return tables.values().stream()
        .flatMap(format -> format.locationsIn(properties).stream())
        .toList();
  }

  /** The formats whose tables one format's clients see through its {@link Mirror}. */
  public Set<String> mirroredBy(String name) {
    return DocumentFormat.of(find(tables, "table", name))
        .mirror()
        .map(Mirror::sources)
        .orElse(Set.of());
  }

  /** Whether a table of this format may have a {@link Mirror}. */
  public boolean isMirrored(String name) {
    return tables.values().stream()
        .anyMatch(
            format -> format instanceof DocumentFormat && mirroredBy(format.name()).contains(name));
  }

  /** The mirror that shows tables of this format, if any does. */
  public Optional<Mirror> mirrorOf(String name) {
    reads.forfeit();
    return tables.values().stream()
        .filter(DocumentFormat.class::isInstance)
        .flatMap(format -> DocumentFormat.of(format).mirror().stream())
        .filter(mirror -> mirror.sources().contains(name))
        .findFirst();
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
}
