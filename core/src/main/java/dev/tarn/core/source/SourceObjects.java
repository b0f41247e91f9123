package dev.tarn.core.source;

import dev.tarn.api.Name;
import dev.tarn.api.error.AlreadyExistsException;
import java.util.List;
import java.util.Optional;

/** A source's objects of one kind, whose definitions are {@code D}s. */
public interface SourceObjects<D> {
  /** The own names of the objects directly in {@code parent}, which exists, in any order. */
  List<String> names(Name parent);

  /** The object of exactly this name. Its parent may be missing too. */
  Optional<Found<D>> find(Name name);

  /** Whether there is such an object, even if it can no longer be described. */
  default boolean exists(Name name) {
    return find(name).isPresent();
  }

  /**
   * Creates an object. Its parent was there and its name free a moment ago.
   *
   * @throws AlreadyExistsException if another creator came first
   */
  void create(Name name, D definition);
}
