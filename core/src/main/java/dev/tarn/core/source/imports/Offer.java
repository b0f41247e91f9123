package dev.tarn.core.source.imports;

import dev.tarn.api.ObjectKind;
import java.util.function.Supplier;

/** An object that a source lists. Reading its details may be slow, and may fail. */
public record Offer(ObjectKind kind, String name, Supplier<Details> details) {

  /** An object that cannot be brought. */
  public static Offer failing(ObjectKind kind, String name, RuntimeException reason) {
    return new Offer(
        kind,
        name,
        () -> {
          throw reason;
        });
  }
}
