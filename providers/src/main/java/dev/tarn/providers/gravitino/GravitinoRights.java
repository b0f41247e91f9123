package dev.tarn.providers.gravitino;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Privilege;
import dev.tarn.core.source.imports.SourcePrincipal;
import dev.tarn.core.source.imports.SourcePrincipal.Ref;
import dev.tarn.core.source.imports.SourceRights;
import dev.tarn.core.source.imports.SourceRights.Granted;
import dev.tarn.json.Fields;
import dev.tarn.providers.source.HiddenDenials;
import dev.tarn.providers.source.JsonServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A metalake's users, groups, roles and owners, which mean in Gravitino what they do in Tarn. */
final class GravitinoRights {

  private static final Map<String, String> RENAMED =
      Map.of("CREATE_MODEL", "REGISTER_MODEL", "CREATE_MODEL_VERSION", "LINK_MODEL_VERSION");

  private final JsonServer server;
  private final String routes;
  private final HiddenDenials denials;
  private final List<SourcePrincipal> principals = new ArrayList<>();
  private final Map<GravitinoObject, List<Assigned>> assigned = new HashMap<>();
  private final List<Assigned> onMetalake = new ArrayList<>();

  private record Assigned(Ref role, String privilege, boolean denied) {}

  /** A role that cannot be read may hold a denial, so it fails the import. */
  GravitinoRights(JsonServer server, String metalake) {
    this.server = server;
    this.routes = GravitinoObject.routesOf(metalake);
    this.denials = new HiddenDenials(server, metalake);
    Set<String> roles = new TreeSet<>();
    // Without authorization a server has none of these routes.
    server
        .find(routes + "/roles")
        .ifPresent(json -> roles.addAll(Fields.of(json, "answer").texts("names")));
    for (ObjectKind kind : List.of(ObjectKind.USER, ObjectKind.GROUP)) {
      String collection = kind.noun() + "s";
      server.find(routes + "/" + collection + "?details=true").stream()
          .flatMap(json -> Fields.of(json, "answer").objects(collection).stream())
          .forEach(
              json -> {
                Ref ref = new Ref(kind, json.text("name"));
                roles.addAll(json.texts("roles"));
                principals.add(
                    new SourcePrincipal(
                        ref,
                        Map.of(),
                        json.flag("enabled", true) && !denials.isDisabled(ref),
                        json.texts("roles").stream().map(Ref::role).toList()));
              });
    }
    roles.forEach(this::readRole);
  }

  List<SourcePrincipal> principals() {
    return principals;
  }

  /** What is granted on the metalake goes on the catalog, and so reaches no other. */
  SourceRights of(GravitinoObject object) {
    List<Granted> granted = new ArrayList<>(denials.on(object.kind(), object.path()));
    List<String> remarks = new ArrayList<>();
    List<Assigned> all = new ArrayList<>(assigned.getOrDefault(object, List.of()));
    if (object.kind() == ObjectKind.CATALOG) {
      all.addAll(onMetalake);
    }
    for (Assigned each : all) {
      Optional<Privilege> privilege =
          Stream.of(Privilege.values())
              .filter(
                  known ->
                      known.name().equals(RENAMED.getOrDefault(each.privilege(), each.privilege())))
              .filter(known -> known.appliesTo(object.kind()))
              .findFirst();
      if (privilege.isPresent()) {
        granted.add(new Granted(each.role(), privilege.get(), each.denied()));
      } else if (!each.denied()) {
        remarks.add(
            "%s for the %s is left out, since it means nothing on a %s in Tarn."
                .formatted(each.privilege(), each.role(), object.kind().noun()));
      }
    }
    return new SourceRights(owner(object), granted, remarks);
  }

  private @Nullable Ref owner(GravitinoObject object) {
    return server
        .find(
            "%s/owners/%s/%s"
                .formatted(
                    routes,
                    object.kind().noun(),
                    JsonServer.encode(new Name(object.name()).toString())))
        .filter(json -> json.hasNonNull("owner"))
        .map(json -> Fields.of(json, "answer").object("owner"))
        .map(
            json ->
                new Ref(
                    ObjectKind.valueOf(json.choice("type", List.of("USER", "GROUP"))),
                    json.text("name")))
        .filter(owner -> principals.stream().anyMatch(each -> each.ref().equals(owner)))
        .orElse(null);
  }

  private void readRole(String name) {
    Fields role = server.get(routes + "/roles/" + JsonServer.encode(name)).object("role");
    principals.add(
        new SourcePrincipal(
            Ref.role(name),
            role.properties("properties"),
            !denials.isDisabled(Ref.role(name)),
            List.of()));
    for (Fields json : role.objects("securableObjects")) {
      List<Assigned> privileges =
          json.objects("privileges").stream()
              .map(
                  each ->
                      new Assigned(
                          Ref.role(name),
                          each.text("name").toUpperCase(Locale.ROOT),
                          !each.text("condition").equalsIgnoreCase("allow")))
              .toList();
      GravitinoObject.read(json)
          .ifPresent(
              object ->
                  (object.kind() == ObjectKind.METALAKE
                          ? onMetalake
                          : assigned.computeIfAbsent(object, key -> new ArrayList<>()))
                      .addAll(privileges));
    }
  }
}
