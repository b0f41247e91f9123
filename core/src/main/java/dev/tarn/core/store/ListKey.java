package dev.tarn.core.store;

import dev.tarn.api.ObjectKind;
import java.util.UUID;

/** The key under which the writes to the lists of one object's children are counted. */
record ListKey(UUID parent, String group) {
  /** The key of all grants and owners, which change far more rarely than they are read. */
  static final ListKey ALL_GRANTS = new ListKey(Entry.ROOT, Slot.groupOf(ObjectKind.GRANT));

  /** The lists that a name is in. */
  static ListKey of(Slot slot) {
    return slot.group().equals(ALL_GRANTS.group)
        ? ALL_GRANTS
        : new ListKey(slot.parent(), slot.group());
  }

  static ListKey of(UUID parent, ObjectKind kind) {
    return of(Slot.of(parent, kind, ""));
  }
}
