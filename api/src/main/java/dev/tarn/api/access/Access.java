package dev.tarn.api.access;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Owners and grants. They are kept whether or not a server checks who is calling, and bind only
 * where it does.
 */
public interface Access {
  /** The name of the user who is calling. */
  String caller();

  /**
   * The user that has a name, or if there is none the group, or else the role. Any user of the
   * metalake may ask.
   */
  ObjectRef principal(Name name);

  /**
   * The grants on an object itself. A caller who cannot change them sees only those that apply to
   * the caller.
   */
  List<Grant> on(ObjectRef object);

  /** The grants that name a user, a group or a role. */
  List<Grant> to(ObjectRef principal);

  /**
   * Revokes some grants, then makes others, all of them or none. What is so already is no error.
   */
  void change(List<Grant> revoke, List<Grant> grant);

  /**
   * The user or the group that owns an object. Until it is given away that is its creator; null if
   * that user was deleted, or nobody was signed in.
   */
  @Nullable ObjectRef owner(ObjectRef object);

  void setOwner(ObjectRef object, ObjectRef owner);
}
