package dev.tarn.providers.source;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalInfo;
import dev.tarn.core.source.imports.SourcePrincipal.Ref;
import dev.tarn.core.source.imports.SourceRights.Granted;
import dev.tarn.json.Fields;
import dev.tarn.json.ModelJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The denials of a source that is another Tarn. Unity's API shows none of them, and Gravitino's
 * only those to roles. Neither tells all who are in a group or a role, so each is given for its
 * members too.
 */
public final class HiddenDenials {

  private static final String ROUTES = "/api/tarn/v1/";

  private final JsonServer server;
  private final String metalake;
  private final boolean isTarn;
  private final List<PrincipalInfo> members = new ArrayList<>();

  public HiddenDenials(JsonServer server, String metalake) {
    this.server = server;
    this.metalake = metalake;
    this.isTarn = server.find(ROUTES + "caller").filter(json -> json.has("user")).isPresent();
    if (isTarn) {
      members.addAll(all("roles"));
      members.addAll(all("users"));
      members.addAll(all("groups"));
    }
  }

  /** Those on an object, by its name below the metalake. A catalog's include the metalake's. */
  public List<Granted> on(ObjectKind kind, List<String> path) {
    if (!isTarn) {
      return List.of();
    }
    Name name = new Name(Stream.concat(Stream.of(metalake), path.stream()).toList());
    return Stream.concat(
            grants(kind, name),
            kind == ObjectKind.CATALOG
                ? grants(ObjectKind.METALAKE, name.parent())
                : Stream.empty())
        .filter(grant -> grant.denied() && grant.privilege().appliesTo(kind))
        .flatMap(
            grant ->
                withMembers(new Ref(grant.principal().kind(), grant.principal().name().last()))
                    .map(who -> new Granted(who, grant.privilege(), true)))
        .distinct()
        .toList();
  }

  /** Whether a principal is denied everything. */
  public boolean isDisabled(Ref principal) {
    return members.stream()
        .anyMatch(
            member ->
                !member.active() && principal.equals(new Ref(member.kind(), member.name().last())));
  }

  private Stream<Ref> withMembers(Ref principal) {
    return Stream.concat(
        Stream.of(principal),
        members.stream()
            .filter(
                member ->
                    principal.kind() != ObjectKind.USER
                        && (principal.kind() == ObjectKind.ROLE ? member.roles() : member.groups())
                            .contains(principal.name()))
            .flatMap(member -> withMembers(new Ref(member.kind(), member.name().last()))));
  }

  private Stream<Grant> grants(ObjectKind kind, Name name) {
    String path =
        "objects/%s/%s/grants"
            .formatted(kind.name().toLowerCase(Locale.ROOT), JsonServer.encode(name.toString()));
    return ModelJson.readList(server.get(ROUTES + path).value("items"), Grant.class).stream();
  }

  private List<PrincipalInfo> all(String collection) {
    return Page.all(
        page -> {
          Fields answer =
              server.get(
                  "%s%s?parent=%s%s"
                      .formatted(
                          ROUTES,
                          collection,
                          JsonServer.encode(Name.of(metalake).toString()),
                          page.after() == null ? "" : "&after=" + JsonServer.encode(page.after())));
          return new Page<>(
              ModelJson.readList(answer.value("items"), PrincipalInfo.class),
              answer.optionalText("next"));
        });
  }
}
