package dev.tarn.core.source;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An object as its source has it, with as much of its past as the source knows.
 *
 * @param version the number of a view's current version
 */
public record Found<D>(
    D definition,
    @Nullable String owner,
    @Nullable Instant createdAt,
    @Nullable Instant updatedAt,
    int version) {
  public static <D> Found<D> of(D definition) {
    return of(definition, null, null, null);
  }

  public static <D> Found<D> of(
      D definition,
      @Nullable String owner,
      @Nullable Instant createdAt,
      @Nullable Instant updatedAt) {
    return new Found<>(definition, owner, createdAt, updatedAt, 1);
  }
}
