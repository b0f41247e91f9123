package dev.tarn.providers.source;

import dev.tarn.api.Name;
import dev.tarn.api.error.OutcomeUnknownException;
import java.util.function.BiConsumer;

/** Renames and changes an object at a source that can only do one after the other. */
public final class Renaming {
  private Renaming() {}

  /** Gives the object its name back if {@code change}, which works on {@code target}, fails. */
  public static void around(
      Name name, Name target, BiConsumer<Name, Name> rename, Runnable change) {
    if (name.equals(target)) {
      change.run();
      return;
    }
    rename.accept(name, target);
    try {
      change.run();
    } catch (RuntimeException e) {
      try {
        rename.accept(target, name);
      } catch (RuntimeException stuck) {
        e.addSuppressed(stuck);
        throw new OutcomeUnknownException(
            "%s was renamed to %s, but the other changes failed. Load it, and make them again."
                .formatted(name.display(), target.display()),
            e);
      }
      throw e;
    }
  }
}
