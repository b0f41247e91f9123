package dev.tarn.api.handle;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.NotFoundException;

/** What the exists checks and the ignore flags let pass: the one failure that they name. */
final class Tolerance {
  private Tolerance() {}

  /**
   * Runs work on an object, and returns whether the object was there. It is as missing if its
   * schema is, but not if its catalog is.
   *
   * @param tolerant whether a missing object is no failure
   */
  static boolean found(boolean tolerant, ObjectKind kind, Name name, Runnable work) {
    try {
      work.run();
      return true;
    } catch (NotFoundException e) {
      Name missing = e.name();
      boolean above =
          e.kind() == ObjectKind.SCHEMA
              && missing != null
              && missing.size() < name.size()
              && name.prefix(missing.size()).toString().equalsIgnoreCase(missing.toString());
      if (tolerant && (e.kind() == kind || above)) {
        return false;
      }
      throw e;
    }
  }

  /**
   * Runs a creation. A name that an object of another kind has is a failure whatever {@code
   * tolerant} says.
   */
  static void create(boolean tolerant, ObjectKind kind, Runnable work) {
    try {
      work.run();
    } catch (AlreadyExistsException e) {
      if (!tolerant || e.kind() != kind) {
        throw e;
      }
    }
  }
}
