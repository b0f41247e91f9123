package dev.tarn.api;

import java.util.List;

/**
 * The operations that every kind of object in a schema has. A member's name is its schema's name
 * and one more part.
 *
 * @param <D> what one is created from
 * @param <I> what describes one
 * @param <C> a change to one
 */
public interface Members<D, I extends ObjectInfo, C> {
  I create(Name name, D definition);

  I load(Name name);

  Page<I> list(Name parent, PageRequest page);

  /** Like {@link #list}, but only each object's own name, which costs far less. */
  Page<String> names(Name parent, PageRequest page);

  /** Applies changes in order, all of them or none. */
  I alter(Name name, List<? extends C> changes);

  void drop(Name name);
}
