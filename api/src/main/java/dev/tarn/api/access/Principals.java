package dev.tarn.api.access;

import dev.tarn.api.Members;
import dev.tarn.api.PrincipalChange;
import java.util.UUID;

/**
 * Operations on users, on groups or on roles, whose names are {@code metalake.name}. A user's and a
 * group's name is what tokens know them by, and cannot be changed.
 */
public interface Principals extends Members<PrincipalDefinition, PrincipalInfo, PrincipalChange> {
  PrincipalInfo loadById(UUID id);
}
