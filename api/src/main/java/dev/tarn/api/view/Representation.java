package dev.tarn.api.view;

import dev.tarn.api.error.InvalidArgumentException;

/** A view's query as one engine's dialect, such as {@code spark} or {@code trino}, spells it. */
public record Representation(String dialect, String sql) {
  public Representation {
    if (dialect.isBlank() || sql.isBlank()) {
      throw new InvalidArgumentException("A view's dialect and its SQL must not be blank.");
    }
  }
}
