package dev.tarn.core.source;

import dev.tarn.api.Name;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewVersion;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A source's views, which share a schema's names with its tables. */
public interface SourceViews extends SourceObjects<ViewDefinition> {
  /** The versions that are kept, oldest first, if the source keeps any but the current one. */
  default Optional<List<ViewVersion>> versions(Name name) {
    return Optional.empty();
  }

  /**
   * Changes a view, whole or not at all.
   *
   * @param target the name that it is to have, which is its own or a free one
   * @param plan says what is to become of the view, given what it is now
   */
  void alter(Name name, Name target, UnaryOperator<ViewDefinition> plan);

  void drop(Name name);
}
