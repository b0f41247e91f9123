package dev.tarn.core.backups;

import dev.tarn.core.store.body.Body;

/**
 * An object as it is in a new place, with all the files that this needs written.
 *
 * @param tidy removes what is obsolete once the store has the body
 */
record RelocatedBody(Body body, Runnable tidy) {
  static RelocatedBody of(Body body) {
    return new RelocatedBody(body, () -> {});
  }
}
