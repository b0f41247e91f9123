package dev.tarn.api.access;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.ObjectRef;

/**
 * A privilege on an object, for a user, a group or a role of the object's metalake.
 *
 * @param denied whether it is withheld. That wins over any grant, on whatever level and through
 *     whichever group or role, but not over ownership.
 */
public record Grant(ObjectRef object, ObjectRef principal, Privilege privilege, boolean denied) {
  public Grant {
    requireNonNull(object, "object");
    requireNonNull(principal, "principal");
    requireNonNull(privilege, "privilege");
  }

  public static Grant allow(ObjectRef object, ObjectRef principal, Privilege privilege) {
    return new Grant(object, principal, privilege, false);
  }

  public static Grant deny(ObjectRef object, ObjectRef principal, Privilege privilege) {
    return new Grant(object, principal, privilege, true);
  }
}
