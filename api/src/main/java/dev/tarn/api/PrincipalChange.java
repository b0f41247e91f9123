package dev.tarn.api;

/** A change to a user, a group or a role. A user can join groups and roles, and a group roles. */
public sealed interface PrincipalChange
    permits Change, PrincipalChange.Join, PrincipalChange.Leave, PrincipalChange.SetActive {
  /** Joins a group or a role of the same metalake. */
  record Join(ObjectKind kind, String name) implements PrincipalChange {}

  /** Leaves a group or a role. */
  record Leave(ObjectKind kind, String name) implements PrincipalChange {}

  /** Suspends all that it may do, or ends that. */
  record SetActive(boolean active) implements PrincipalChange {}
}
