package dev.tarn.core.format;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view with its history. This is stored.
 *
 * @param versions in the order of their numbers
 * @param current the number of one of them
 * @param documents by format, the metadata as that format's client last wrote it. Later versions,
 *     the comment and the properties are laid over it.
 */
public record ViewState(
    List<ViewVersion> versions,
    int current,
    @Nullable String comment,
    Map<String, String> properties,
    Map<String, Document> documents) {
  /** How many versions are kept, and the property that says otherwise. Both are Iceberg's too. */
  private static final int HISTORY = 10;

  private static final String HISTORY_PROPERTY = "version.history.num-entries";

  public ViewState {
    versions = List.copyOf(versions);
    properties = PropertyMaps.copyOf(properties);
    documents = Map.copyOf(documents);
  }

  public static ViewState first(ViewDefinition view, Instant now) {
    return new ViewState(
        List.of(new ViewVersion(1, now, view.query())),
        1,
        view.comment(),
        view.properties(),
        Map.of());
  }

  public ViewVersion currentVersion() {
    return versions.stream()
        .filter(version -> version.number() == current)
        .findFirst()
        .orElseThrow();
  }

  public ViewDefinition definition() {
    return new ViewDefinition(currentVersion().query(), comment, properties);
  }

  /** The view as {@code next} defines it, in a new version if its query differs. */
  public ViewState with(ViewDefinition next, Instant now) {
    int history = history(next.properties());
    if (next.query().equals(currentVersion().query())) {
      return new ViewState(versions, current, next.comment(), next.properties(), documents);
    }
    int number = versions.get(versions.size() - 1).number() + 1;
    List<ViewVersion> kept = new ArrayList<>(versions);
    kept.add(new ViewVersion(number, now, next.query()));
    return new ViewState(
        kept.subList(Math.max(0, kept.size() - history), kept.size()),
        number,
        next.comment(),
        next.properties(),
        documents);
  }

  /** How many versions a view with these properties keeps. */
  public static int history(Map<String, String> properties) {
    String entries = properties.getOrDefault(HISTORY_PROPERTY, Integer.toString(HISTORY));
    if (!entries.matches("[1-9]\\d{0,8}")) {
      throw new InvalidArgumentException(
          "'%s' must be a positive number, not '%s'.".formatted(HISTORY_PROPERTY, entries));
    }
    return Integer.parseInt(entries);
  }
}
