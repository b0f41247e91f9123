package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PolicyChange;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.policy.Policies;
import dev.tarn.api.policy.PolicyDefinition;
import dev.tarn.api.policy.PolicyInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.stream.Stream;

/** Policies, and the objects that they are attached to. */
final class PolicyRoutes {
  private static final String ALL = MetalakeRoutes.ONE + "/policies";
  private static final String ONE = ALL + "/:policy";
  private static final String OF_OBJECT =
      MetalakeRoutes.ONE + "/objects" + MetadataObjects.ONE + "/policies";

  private PolicyRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, PolicyRoutes::list);
    routes.post(ALL, PolicyRoutes::create);
    routes.get(ONE, call -> answer(call.tarn().policies().load(name(call))));
    routes.put(
        ONE,
        call ->
            answer(
                call.tarn()
                    .policies()
                    .alter(
                        name(call),
                        Updates.read(call, PolicyRoutes::changes).stream()
                            .flatMap(List::stream)
                            .toList())));
    routes.patch(
        ONE,
        Routes.answering(
            GravitinoJson.OK,
            call ->
                call.tarn()
                    .policies()
                    .alter(
                        name(call),
                        List.of(new PolicyChange.SetEnabled(call.body().flag("enable"))))));
    routes.delete(
        ONE,
        call ->
            GravitinoJson.dropped(
                ObjectKind.POLICY, () -> call.tarn().policies().drop(name(call))));
    routes.get(
        ONE + "/objects",
        call ->
            GravitinoJson.ok(
                "metadataObjects",
                Json.array(call.tarn().policies().objects(name(call)), MetadataObjects::write)));
    routes.get(
        OF_OBJECT,
        call ->
            call.flag("details")
                ? GravitinoJson.ok("policies", Json.array(applied(call), PolicyRoutes::json))
                : names(applied(call).stream().map(Policies.Applied::policy)));
    routes.get(OF_OBJECT + "/:policy", PolicyRoutes::oneApplied);
    routes.post(OF_OBJECT, PolicyRoutes::associate);
  }

  private static JsonNode list(Call call) {
    List<PolicyInfo> policies = Page.all(page -> call.tarn().policies().list(metalake(call), page));
    return call.flag("details")
        ? GravitinoJson.ok("policies", Json.array(policies, GravitinoPolicies::write))
        : names(policies.stream());
  }

  private static JsonNode create(Call call) {
    Fields body = call.body();
    Fields content = body.object("content");
    return answer(
        call.tarn()
            .policies()
            .create(
                metalake(call).child(body.text("name")),
                new PolicyDefinition(
                    GravitinoPolicies.read(body.text("policyType"), content),
                    body.flag("enabled", true),
                    body.optionalText("comment"),
                    content.properties("properties"))));
  }

  /** To Gravitino a policy's properties are a part of its content. */
  private static List<PolicyChange> changes(Fields update) {
    List<String> types = List.of("rename", "updateComment", "updateContent");
    if (!update.choice("@type", types).equals("updateContent")) {
      return List.of(Updates.change(update, ObjectKind.POLICY, types));
    }
    Fields content = update.object("newContent");
    return List.of(
        new PolicyChange.SetContent(GravitinoPolicies.read(update.text("policyType"), content)),
        Change.replaceProperties(content.properties("properties")));
  }

  private static JsonNode associate(Call call) {
    List<Policies.Applied> applied =
        MetadataObjects.on(
            call,
            object ->
                call.tarn()
                    .policies()
                    .apply(
                        object,
                        call.body().texts("policiesToAdd"),
                        call.body().texts("policiesToRemove")));
    return names(applied.stream().filter(each -> !each.inherited()).map(Policies.Applied::policy));
  }

  private static JsonNode oneApplied(Call call) {
    Name policy = name(call);
    return applied(call).stream()
        .filter(applied -> applied.policy().name().equals(policy))
        .findFirst()
        .map(applied -> GravitinoJson.ok("policy", json(applied)))
        .orElseThrow(
            () ->
                new NotFoundException(
                    ObjectKind.POLICY,
                    policy,
                    "%s does not have the policy '%s'."
                        .formatted(call.segment("object"), policy.last())));
  }

  private static List<Policies.Applied> applied(Call call) {
    return MetadataObjects.on(call, call.tarn().policies()::of);
  }

  private static JsonNode names(Stream<PolicyInfo> policies) {
    return GravitinoJson.ok(
        "names", Json.strings(policies.map(policy -> policy.name().last()).toList()));
  }

  private static Name metalake(Call call) {
    return Name.of(GravitinoNames.metalake(call));
  }

  private static Name name(Call call) {
    return metalake(call).child(call.segment("policy"));
  }

  private static JsonNode answer(PolicyInfo policy) {
    return GravitinoJson.ok("policy", GravitinoPolicies.write(policy));
  }

  private static JsonNode json(Policies.Applied applied) {
    return GravitinoPolicies.write(applied.policy()).put("inherited", applied.inherited());
  }
}
