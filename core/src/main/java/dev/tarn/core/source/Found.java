package dev.tarn.core.source;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An object as its source has it, with as much of its past as the source knows.
 *
 * @param version the number of a view's current version
 * @param id what the source knows this object by, and no other that has had its name or will; null
 *     if there is only the name. Grants and tags hold for as long as it stays the same.
 */
public record Found<D>(
    D definition,
    @Nullable String owner,
    @Nullable Instant createdAt,
    @Nullable Instant updatedAt,
    int version,
    @Nullable String id) {
  public static <D> Found<D> of(D definition) {
    return of(definition, null, null, null);
  }

  public static <D> Found<D> of(
      D definition,
      @Nullable String owner,
      @Nullable Instant createdAt,
      @Nullable Instant updatedAt) {
    return new Found<>(definition, owner, createdAt, updatedAt, 1, null);
  }

  public Found<D> withId(@Nullable String id) {
    return new Found<>(definition, owner, createdAt, updatedAt, version, id);
  }
}
