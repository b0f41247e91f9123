package dev.tarn.core.store;

import dev.tarn.api.ObjectKind;
import java.util.UUID;

/** A name under a parent, which at most one reserved or live object of a group can hold. */
public record Slot(UUID parent, String group, String name) {
  public static Slot of(UUID parent, ObjectKind kind, String name) {
    return new Slot(parent, groupOf(kind), name);
  }

  /** The group of the kinds whose names must differ from those of {@code kind}. It is stored. */
  static String groupOf(ObjectKind kind) {
    return (kind == ObjectKind.VIEW ? ObjectKind.TABLE : kind).name();
  }
}
