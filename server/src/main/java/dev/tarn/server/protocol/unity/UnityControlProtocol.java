package dev.tarn.server.protocol.unity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.PrincipalInfo;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Fields;
import dev.tarn.json.Ids;
import dev.tarn.json.Json;
import dev.tarn.json.unity.ScimUsers;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.OAuth;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.ArrayList;
import java.util.List;

/** Unity Catalog's control API: users by SCIM, and the exchange of tokens. */
public final class UnityControlProtocol implements Protocol {
  private static final String PREFIX = "/api/1.0/unity-control";
  private static final String USERS = "/scim2/Users";
  private static final String USER = USERS + "/:id";

  private final Protocol errors = new UnityProtocol();

  @Override
  public String name() {
    return errors.name();
  }

  @Override
  public List<String> prefixes() {
    return List.of(PREFIX, "/m/:metalake" + PREFIX);
  }

  @Override
  public void addRoutes(Routes routes) {
    routes.open("POST", "/auth/tokens", OAuth::tokens);
    routes.get(
        "/scim2/Me",
        call ->
            ScimUsers.write(
                call.tarn()
                    .users()
                    .load(UnityRequests.metalake(call).child(call.tarn().access().caller()))));
    routes.get(USERS, UnityControlProtocol::list);
    routes.add("POST", USERS, call -> Reply.json(201, ScimUsers.write(create(call, call.body()))));
    routes.get(USER, call -> ScimUsers.write(load(call)));
    routes.put(USER, call -> update(call, List.of(call.body())));
    routes.patch(
        USER,
        call ->
            update(
                call,
                call.body().objects("Operations").stream()
                    .map(UnityControlProtocol::patched)
                    .toList()));
    routes.delete(
        USER,
        Routes.answering(
            UnityRequests.DELETED, call -> call.tarn().users().drop(load(call).name())));
  }

  @Override
  public Reply render(TarnException failure) {
    return failure instanceof AlreadyExistsException
        ? UnityProtocol.error(409, "ALREADY_EXISTS", failure.getMessage())
        : errors.render(failure);
  }

  @Override
  public Reply render(int status, String message) {
    return errors.render(status, message);
  }

  private static JsonNode list(Call call) {
    List<PrincipalInfo> users =
        Page.<PrincipalInfo>all(
                page -> call.tarn().users().list(UnityRequests.metalake(call), page))
            .stream()
            .filter(ScimUsers.filter(call.optionalQuery("filter")))
            .toList();
    int start =
        call.optionalQuery("startIndex") == null || call.query("startIndex").equals("0")
            ? 1
            : call.pageSize("startIndex");
    List<PrincipalInfo> page =
        users.stream().skip(start - 1).limit(call.pageSize("count")).toList();
    ObjectNode json =
        Json.object()
            .put("totalResults", users.size())
            .put("itemsPerPage", page.size())
            .put("startIndex", start);
    json.putArray("schemas").add("urn:ietf:params:scim:api:messages:2.0:ListResponse");
    return json.set("Resources", Json.array(page, ScimUsers::write));
  }

  private static PrincipalInfo create(Call call, Fields body) {
    Name name =
        UnityRequests.metalake(call)
            .child(
                ScimUsers.name(body)
                    .orElseThrow(() -> body.invalid("emails", "must give the user's address")));
    boolean active = body.flag("active", true);
    PrincipalInfo user =
        call.tarn().users().create(name, new PrincipalDefinition(null, ScimUsers.properties(body)));
    return active
        ? user
        : call.tarn().users().alter(name, List.of(new PrincipalChange.SetActive(false)));
  }

  private static JsonNode update(Call call, List<Fields> resources) {
    PrincipalInfo user = load(call);
    List<PrincipalChange> changes = new ArrayList<>();
    for (Fields resource : resources) {
      ScimUsers.name(resource).ifPresent(name -> changes.add(Change.rename(name)));
      ScimUsers.properties(resource)
          .forEach((key, value) -> changes.add(Change.setProperty(key, value)));
      if (resource.has("active")) {
        // Some identity providers send it as text.
        changes.add(
            new PrincipalChange.SetActive(
                resource.value("active").isTextual()
                    ? resource.choice("active", List.of("true", "false")).equals("true")
                    : resource.flag("active")));
      }
    }
    return ScimUsers.write(call.tarn().users().alter(user.name(), changes));
  }

  /** The fields that one operation of a PATCH sets. */
  private static Fields patched(Fields operation) {
    operation.choice("op", List.of("replace", "add"));
    return operation.has("path")
        ? Fields.of(Json.object().set(operation.text("path"), operation.value("value")), "")
        : operation.object("value");
  }

  private static PrincipalInfo load(Call call) {
    PrincipalInfo user = call.tarn().users().loadById(Ids.parse(call.segment("id")));
    if (!user.name().parent().equals(UnityRequests.metalake(call))) {
      throw new NotFoundException(
          ObjectKind.USER, null, "No user of this metalake has the id " + user.id() + ".");
    }
    return user;
  }
}
