package dev.tarn.providers.unity;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Privilege;
import dev.tarn.core.source.imports.SourcePrincipal;
import dev.tarn.core.source.imports.SourcePrincipal.Ref;
import dev.tarn.core.source.imports.SourceRights;
import dev.tarn.core.source.imports.SourceRights.Granted;
import dev.tarn.json.Fields;
import dev.tarn.json.unity.ScimUsers;
import dev.tarn.json.unity.UnityPrivileges;
import dev.tarn.providers.source.HiddenDenials;
import dev.tarn.providers.source.JsonServer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Unity Catalog's users, owners and privileges. */
final class UnityRights {

  private static final String USERS = "/api/1.0/unity-control/scim2/Users";
  private static final Map<ObjectKind, String> TYPES =
      Map.of(
          ObjectKind.VIEW,
          "table",
          ObjectKind.FILESET,
          "volume",
          ObjectKind.MODEL,
          "registered_model");

  /** What the owner of a catalog or a schema may do that gives nothing in it away. */
  private static final List<Privilege> OF_CONTAINER_OWNER =
      List.of(
          Privilege.USE_SCHEMA,
          Privilege.CREATE_TABLE,
          Privilege.CREATE_VIEW,
          Privilege.CREATE_FILESET,
          Privilege.REGISTER_FUNCTION,
          Privilege.REGISTER_MODEL);

  private final JsonServer server;
  private final String catalog;
  private final Map<String, SourcePrincipal> users = new LinkedHashMap<>();
  private final HiddenDenials denials;

  /** Who has SELECT on the catalog or on a schema. These are read before what is in them. */
  private final Map<List<String>, Set<String>> readers = new ConcurrentHashMap<>();

  UnityRights(JsonServer server, String catalog) {
    this.server = server;
    this.catalog = catalog;
    this.denials = new HiddenDenials(server, Tarn.DEFAULT_METALAKE);
    int before = -1;
    while (users.size() > before) {
      before = users.size();
      server.find(USERS + "?count=50&startIndex=" + (before + 1)).stream()
          .flatMap(page -> Fields.of(page, "answer").objects("Resources").stream())
          .forEach(
              json ->
                  ScimUsers.name(json)
                      .ifPresent(
                          name ->
                              users.put(
                                  name,
                                  new SourcePrincipal(
                                      Ref.user(name),
                                      ScimUsers.properties(json),
                                      json.flag("active", true),
                                      List.of()))));
    }
  }

  List<SourcePrincipal> users() {
    return List.copyOf(users.values());
  }

  /** The rights on an object, by its name below the catalog. */
  SourceRights of(ObjectKind kind, List<String> path, Fields object) {
    List<String> name = Stream.concat(Stream.of(catalog), path.stream()).toList();
    List<Granted> granted =
        denials.on(kind, name).stream()
            .filter(each -> each.principal().kind() == ObjectKind.USER)
            .collect(Collectors.toCollection(ArrayList::new));
    List<String> remarks = new ArrayList<>();
    Map<String, Set<String>> assigned = assigned(kind, name);
    Set<String> reading =
        new HashSet<>(
            path.isEmpty()
                ? Set.of()
                : readers.getOrDefault(path.subList(0, path.size() - 1), Set.of()));
    assigned.forEach(
        (who, privileges) -> {
          if (privileges.contains("SELECT")) {
            reading.add(who);
          }
          if (users.containsKey(who)) {
            privileges.forEach(
                each ->
                    translate(kind, Ref.user(who), each, reading.contains(who), granted, remarks));
          } else {
            remarks.add(
                "The grants to '%s' are left out, since the source lists no such user."
                    .formatted(who));
          }
        });
    boolean container = path.size() < 2;
    if (container) {
      readers.put(path, reading);
    }
    String owner = object.optionalText("owner");
    if (owner == null || !users.containsKey(owner)) {
      if (owner != null) {
        remarks.add("Its owner is left out, since the source lists no user '%s'.".formatted(owner));
      }
      return new SourceRights(null, granted, remarks);
    }
    if (container) {
      (path.isEmpty()
              ? List.of(Privilege.USE_CATALOG, Privilege.CREATE_SCHEMA)
              : OF_CONTAINER_OWNER)
          .forEach(privilege -> granted.add(new Granted(Ref.user(owner), privilege, false)));
      remarks.add(
          "Its owner, the %s, may use it and create in it, but does not own it, which would give all that it holds."
              .formatted(Ref.user(owner)));
    }
    return new SourceRights(container ? null : Ref.user(owner), granted, remarks);
  }

  private Map<String, Set<String>> assigned(ObjectKind kind, List<String> name) {
    Map<String, Set<String>> assigned = new TreeMap<>();
    server
        .find(
            "%s/permissions/%s/%s"
                .formatted(
                    UnityImport.PATH,
                    TYPES.getOrDefault(kind, kind.noun()),
                    JsonServer.encode(String.join(".", name))))
        .stream()
        .flatMap(json -> Fields.of(json, "answer").objects("privilege_assignments").stream())
        .forEach(
            each ->
                each.texts("privileges")
                    .forEach(
                        privilege ->
                            assigned
                                .computeIfAbsent(each.text("principal"), key -> new TreeSet<>())
                                .add(privilege.replace('_', ' '))));
    return assigned;
  }

  /** In Tarn whoever may write a table may read it. */
  private static void translate(
      ObjectKind kind,
      Ref who,
      String privilege,
      boolean reads,
      List<Granted> granted,
      List<String> remarks) {
    List<Privilege> meant =
        privilege.equals("MODIFY") && !reads ? List.of() : UnityPrivileges.equalTo(privilege, kind);
    meant.forEach(each -> granted.add(new Granted(who, each, false)));
    if (meant.isEmpty()) {
      remarks.add(SourceRights.noEqual(privilege, who));
    }
  }
}
