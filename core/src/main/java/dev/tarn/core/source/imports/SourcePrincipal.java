package dev.tarn.core.source.imports;

import dev.tarn.api.ObjectKind;
import java.util.List;
import java.util.Map;

/**
 * A user, a group or a role of a source.
 *
 * @param joined a user's groups and roles, or a group's roles
 */
public record SourcePrincipal(
    Ref ref, Map<String, String> properties, boolean active, List<Ref> joined) {

  public static SourcePrincipal of(Ref ref, List<Ref> joined) {
    return new SourcePrincipal(ref, Map.of(), true, joined);
  }

  /** A principal by its name. */
  public record Ref(ObjectKind kind, String name) {

    public static Ref user(String name) {
      return new Ref(ObjectKind.USER, name);
    }

    public static Ref role(String name) {
      return new Ref(ObjectKind.ROLE, name);
    }

    @Override
    public String toString() {
      return kind.noun() + " '" + name + "'";
    }
  }
}
