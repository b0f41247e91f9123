package dev.tarn.api;

import static java.util.Objects.requireNonNull;

/** Gives a table or a view another full name in the same catalog, so perhaps another schema. */
public record Move(Name newName) implements TableChange, ViewChange {
  public Move {
    requireNonNull(newName, "newName");
  }
}
