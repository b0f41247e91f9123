package dev.tarn.client;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.PrincipalInfo;
import dev.tarn.api.access.Principals;
import java.util.UUID;

/** Users, groups or roles on a server. */
final class RemotePrincipals
    extends RemoteMembers<PrincipalDefinition, PrincipalInfo, PrincipalChange>
    implements Principals {
  private final ObjectKind kind;

  RemotePrincipals(Transport transport, ObjectKind kind) {
    super(transport, kind.noun() + "s", PrincipalInfo.class);
    this.kind = kind;
  }

  @Override
  public PrincipalInfo loadById(UUID id) {
    return resource.get(kind.noun() + "-ids/" + id);
  }
}
