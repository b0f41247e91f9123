package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Roles with their privileges, and owners. Gravitino grants only to roles. */
final class GrantRoutes {
  private static final String ROLES = MetalakeRoutes.ONE + "/roles";
  private static final String PRIVILEGES = MetalakeRoutes.ONE + "/permissions/roles/:role";
  private static final String OWNER = MetalakeRoutes.ONE + "/owners" + MetadataObjects.ONE;

  /** Gravitino's older names for privileges. */
  private static final Map<String, Privilege> ALIASES =
      Map.of(
          "CREATE_MODEL",
          Privilege.REGISTER_MODEL,
          "CREATE_MODEL_VERSION",
          Privilege.LINK_MODEL_VERSION);

  /** Clients fail on a privilege that they do not know, which those on storage are. */
  private static final Set<Privilege> KNOWN =
      EnumSet.range(Privilege.CREATE_CATALOG, Privilege.MANAGE_GRANTS);

  private GrantRoutes() {}

  static void add(Routes routes) {
    routes.get(
        ROLES,
        call ->
            GravitinoJson.ok(
                "names",
                Json.strings(
                    Page.all(
                        page ->
                            call.tarn()
                                .roles()
                                .names(Name.of(GravitinoNames.metalake(call)), page)))));
    routes.post(ROLES, GrantRoutes::create);
    routes.get(ROLES + "/:role", call -> answer(call, role(call)));
    routes.delete(
        ROLES + "/:role",
        call ->
            GravitinoJson.dropped(
                "deleted", ObjectKind.ROLE, () -> call.tarn().roles().drop(role(call).name())));
    routes.get(
        MetalakeRoutes.ONE + "/objects" + MetadataObjects.ONE + "/roles", GrantRoutes::rolesOn);
    routes.put(PRIVILEGES, GrantRoutes::replace);
    routes.put(
        PRIVILEGES + MetadataObjects.ONE + "/grant",
        call -> change(call, grants -> call.tarn().access().change(List.of(), grants)));
    routes.put(
        PRIVILEGES + MetadataObjects.ONE + "/revoke",
        call -> change(call, grants -> call.tarn().access().change(grants, List.of())));
    routes.get(OWNER, GrantRoutes::owner);
    routes.put(OWNER, GrantRoutes::setOwner);
  }

  /**
   * A role whose grants are refused is dropped again. Until then it has neither members nor
   * privileges.
   */
  private static JsonNode create(Call call) {
    ObjectRef role = role(call, GravitinoNames.checkNew(ObjectKind.ROLE, call.body().text("name")));
    List<Grant> grants = grants(call, "securableObjects", role);
    call.tarn()
        .roles()
        .create(role.name(), new PrincipalDefinition(null, call.body().properties("properties")));
    try {
      call.tarn().access().change(List.of(), grants);
    } catch (TarnException e) {
      call.tarn().roles().drop(role.name());
      throw e instanceof NotFoundException ? new InvalidArgumentException(e.getMessage(), e) : e;
    }
    return answer(call, role);
  }

  private static JsonNode replace(Call call) {
    ObjectRef role = role(call);
    call.tarn().access().change(known(call, role), grants(call, "overrides", role));
    return answer(call, role);
  }

  private static JsonNode change(Call call, Consumer<List<Grant>> change) {
    ObjectRef role = call.tarn().roles().load(role(call).name()).ref();
    return MetadataObjects.on(
        call,
        object -> {
          change.accept(grants(call.body(), object, role).toList());
          return answer(call, role);
        });
  }

  private static JsonNode rolesOn(Call call) {
    return GravitinoJson.ok(
        "names",
        Json.strings(
            MetadataObjects.on(call, call.tarn().access()::on).stream()
                .map(Grant::principal)
                .filter(principal -> principal.kind() == ObjectKind.ROLE)
                .map(role -> role.name().last())
                .distinct()
                .toList()));
  }

  private static JsonNode owner(Call call) {
    return MetadataObjects.on(
        call,
        object -> {
          ObjectRef owner = call.tarn().access().owner(object);
          return owner == null
              ? GravitinoJson.OK
              : GravitinoJson.ok(
                  "owner",
                  Json.object().put("name", owner.name().last()).put("type", owner.kind().noun()));
        });
  }

  private static JsonNode setOwner(Call call) {
    ObjectRef owner =
        new ObjectRef(
            ObjectKind.valueOf(call.body().choice("type", List.of("USER", "GROUP"))),
            Name.of(GravitinoNames.metalake(call), call.body().text("name")));
    return MetadataObjects.on(
        call,
        object -> {
          call.tarn().access().setOwner(object, owner);
          return GravitinoJson.ok("set", BooleanNode.TRUE);
        });
  }

  private static List<Grant> grants(Call call, String field, ObjectRef role) {
    return call.body().objects(field).stream()
        .flatMap(json -> grants(json, MetadataObjects.read(call, json), role))
        .toList();
  }

  private static Stream<Grant> grants(Fields json, ObjectRef object, ObjectRef role) {
    json.value("privileges");
    return json.objects("privileges").stream()
        .map(
            privilege -> {
              Privilege aliased = ALIASES.get(privilege.text("name").toUpperCase(Locale.ROOT));
              return new Grant(
                  object,
                  role,
                  aliased == null ? privilege.choice("name", Privilege.class) : aliased,
                  privilege.choice("condition", List.of("ALLOW", "DENY")).equals("DENY"));
            });
  }

  private static List<Grant> known(Call call, ObjectRef role) {
    return call.tarn().access().to(role).stream()
        .filter(grant -> KNOWN.contains(grant.privilege()))
        .toList();
  }

  private static ObjectRef role(Call call) {
    return role(call, call.segment("role"));
  }

  private static ObjectRef role(Call call, String name) {
    return new ObjectRef(ObjectKind.ROLE, Name.of(GravitinoNames.metalake(call), name));
  }

  private static JsonNode answer(Call call, ObjectRef role) {
    ObjectNode json = GravitinoJson.object(call.tarn().roles().load(role.name()));
    ArrayNode objects = json.putArray("securableObjects");
    known(call, role).stream()
        .collect(Collectors.groupingBy(Grant::object, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (object, grants) ->
                objects.add(
                    MetadataObjects.write(object)
                        .<ObjectNode>set(
                            "privileges",
                            Json.array(
                                grants,
                                grant ->
                                    Json.object()
                                        .put(
                                            "name",
                                            grant.privilege().name().toLowerCase(Locale.ROOT))
                                        .put("condition", grant.denied() ? "deny" : "allow")))));
    return GravitinoJson.ok("role", json);
  }
}
