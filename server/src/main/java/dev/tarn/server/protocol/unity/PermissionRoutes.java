package dev.tarn.server.protocol.unity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.access.Grant;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.unity.UnityPrivileges;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Grants. A principal is a user, or if there is none of that name a group, or else a role. */
final class PermissionRoutes {
  private static final String ONE = "/permissions/:type/:name";

  private PermissionRoutes() {}

  static void add(Routes routes) {
    routes.get(ONE, call -> answer(call, securable(call)));
    routes.patch(ONE, PermissionRoutes::change);
  }

  private static JsonNode change(Call call) {
    ObjectRef object = securable(call);
    call.body().value("changes");
    List<Grant> revoke = new ArrayList<>();
    List<Grant> grant = new ArrayList<>();
    for (Fields change : call.body().objects("changes")) {
      ObjectRef principal =
          call.tarn()
              .access()
              .principal(UnityRequests.metalake(call).child(change.text("principal")));
      revoke.addAll(grants(object, principal, change.texts("remove")));
      grant.addAll(grants(object, principal, change.texts("add")));
    }
    call.tarn().access().change(revoke, grant);
    return answer(call, object);
  }

  private static List<Grant> grants(ObjectRef object, ObjectRef principal, List<String> names) {
    return names.stream()
        .flatMap(name -> UnityPrivileges.read(name, object.kind()).stream())
        .map(privilege -> Grant.allow(object, principal, privilege))
        .toList();
  }

  private static ObjectRef securable(Call call) {
    ObjectKind kind = UnityPrivileges.kind(call.segment("type"));
    Name metalake = UnityRequests.metalake(call);
    if (kind == ObjectKind.METALAKE) {
      return new ObjectRef(kind, metalake);
    }
    Name name =
        new Name(
            Stream.concat(
                    metalake.parts().stream(), Name.parse(call.segment("name")).parts().stream())
                .toList());
    return new ObjectRef(
        kind == ObjectKind.TABLE && isView(call, name) ? ObjectKind.VIEW : kind, name);
  }

  private static boolean isView(Call call, Name name) {
    try {
      call.tarn().access().on(new ObjectRef(ObjectKind.VIEW, name));
      return true;
    } catch (NotFoundException | ForbiddenException e) {
      return false;
    }
  }

  private static JsonNode answer(Call call, ObjectRef object) {
    String wanted = call.optionalQuery("principal");
    return Json.object()
        .set(
            "privilege_assignments",
            UnityPrivileges.assignments(
                call.tarn().access().on(object).stream()
                    .filter(
                        grant -> wanted == null || grant.principal().name().last().equals(wanted))
                    .toList()));
  }
}
