package dev.tarn.api.access;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.PropertyMaps;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A user, a group or a role.
 *
 * @param active whether it counts. A user who is not active can do nothing in the metalake.
 * @param groups those that a user was put in. An identity provider's token may name more.
 */
public record PrincipalInfo(
    UUID id,
    ObjectKind kind,
    Name name,
    @Nullable String comment,
    Map<String, String> properties,
    boolean active,
    List<String> groups,
    List<String> roles,
    Audit audit)
    implements ObjectInfo {
  public PrincipalInfo {
    properties = PropertyMaps.copyOf(properties);
    groups = List.copyOf(groups);
    roles = List.copyOf(roles);
  }

  public ObjectRef ref() {
    return new ObjectRef(kind, name);
  }
}
