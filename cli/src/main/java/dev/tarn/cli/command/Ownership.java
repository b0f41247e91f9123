package dev.tarn.cli.command;

import dev.tarn.cli.console.UsageException;
import org.jspecify.annotations.Nullable;

/** Whether Tarn owns an object's folder. */
enum Ownership {
  MANAGED,
  EXTERNAL;

  /** Refuses a stated ownership that is not the one that follows from the location. */
  static void check(@Nullable Ownership stated, @Nullable String location, String noun) {
    if (stated == MANAGED && location != null) {
      throw new UsageException(
          "A MANAGED %s takes no --storage_location: Tarn chooses one.".formatted(noun));
    }
    if (stated == EXTERNAL && location == null) {
      throw new UsageException("An EXTERNAL %s needs a --storage_location.".formatted(noun));
    }
  }
}
