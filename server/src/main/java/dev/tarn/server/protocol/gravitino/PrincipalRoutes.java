package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.PrincipalInfo;
import dev.tarn.api.access.Principals;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.function.Function;

/** Users and groups, and the roles that they are given. */
final class PrincipalRoutes {
  private final ObjectKind kind;
  private final Function<Tarn, Principals> principals;

  private PrincipalRoutes(ObjectKind kind, Function<Tarn, Principals> principals) {
    this.kind = kind;
    this.principals = principals;
  }

  static void add(Routes routes) {
    new PrincipalRoutes(ObjectKind.USER, Tarn::users).addTo(routes);
    new PrincipalRoutes(ObjectKind.GROUP, Tarn::groups).addTo(routes);
  }

  private void addTo(Routes routes) {
    String all = MetalakeRoutes.ONE + "/" + kind.noun() + "s";
    String permissions = MetalakeRoutes.ONE + "/permissions/" + kind.noun() + "s/:principal";
    routes.get(all, this::list);
    routes.post(
        all,
        call ->
            answer(
                of(call)
                    .create(
                        Name.of(GravitinoNames.metalake(call), call.body().text("name")),
                        PrincipalDefinition.EMPTY)));
    routes.get(all + "/:principal", call -> answer(of(call).load(name(call))));
    routes.delete(
        all + "/:principal",
        call -> GravitinoJson.dropped("removed", kind, () -> of(call).drop(name(call))));
    routes.put(
        permissions + "/grant",
        call -> alter(call, role -> new PrincipalChange.Join(ObjectKind.ROLE, role)));
    routes.put(
        permissions + "/revoke",
        call -> alter(call, role -> new PrincipalChange.Leave(ObjectKind.ROLE, role)));
  }

  private JsonNode list(Call call) {
    List<PrincipalInfo> all =
        Page.all(page -> of(call).list(Name.of(GravitinoNames.metalake(call)), page));
    return call.flag("details")
        ? GravitinoJson.ok(kind.noun() + "s", Json.array(all, PrincipalRoutes::json))
        : GravitinoJson.ok(
            "names", Json.strings(all.stream().map(each -> each.name().last()).toList()));
  }

  private JsonNode alter(Call call, Function<String, PrincipalChange> change) {
    call.body().value("roleNames");
    try {
      return answer(
          of(call).alter(name(call), call.body().texts("roleNames").stream().map(change).toList()));
    } catch (NotFoundException e) {
      throw e.kind() == ObjectKind.ROLE ? new InvalidArgumentException(e.getMessage(), e) : e;
    }
  }

  private Principals of(Call call) {
    return principals.apply(call.tarn());
  }

  private JsonNode answer(PrincipalInfo principal) {
    return GravitinoJson.ok(kind.noun(), json(principal));
  }

  private static Name name(Call call) {
    return Name.of(GravitinoNames.metalake(call), call.segment("principal"));
  }

  private static JsonNode json(PrincipalInfo principal) {
    return GravitinoJson.object(principal).set("roles", Json.strings(principal.roles()));
  }
}
