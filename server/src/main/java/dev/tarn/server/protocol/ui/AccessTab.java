package dev.tarn.server.protocol.ui;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.server.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** An object's owner and grants, and the forms that change the grants. */
final class AccessTab {
  private static final List<ObjectKind> PRINCIPALS =
      List.of(ObjectKind.USER, ObjectKind.GROUP, ObjectKind.ROLE);

  private AccessTab() {}

  static List<Block> of(Tarn tarn, ObjectRef object, Form grant) {
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Facts(Map.of("Owner", owner(tarn, object))));
    blocks.add(new Block.Heading("Grants"));
    blocks.addAll(
        ObjectPage.orProblem(
            () ->
                List.of(
                    Block.Grid.of(
                        List.of("To", "Kind", "Privilege", "Effect", ""),
                        tarn.access().on(object).stream().map(AccessTab::row).toList(),
                        "Nothing is granted here. Grants on what holds it count too."))));
    blocks.add(grant);
    return blocks;
  }

  static String owner(Tarn tarn, ObjectRef object) {
    ObjectRef owner = tarn.access().owner(object);
    return owner == null ? "nobody" : owner.name().last();
  }

  static Form form(ObjectRef object) {
    return new Form(Link.address(object) + "/grant")
        .inline()
        .add(Field.select("kind", "Kind", PRINCIPALS.stream().map(ObjectKind::noun).toList()))
        .add(Field.text("principal", "Name").required())
        .add(
            Field.select(
                "privilege",
                "Privilege",
                privileges(object).stream().map(Privilege::name).toList()))
        .add(Field.select("effect", "Effect", List.of("allow", "deny")))
        .button("Grant");
  }

  static Reply change(UiRequest request, boolean granting) {
    ObjectRef object = request.object();
    Form form = form(object);
    form.fill(request.call().form());
    try {
      ObjectKind kind = form.parse("kind", text -> choose(text, PRINCIPALS, ObjectKind::noun));
      Name principal = form.parse("principal", object.name().prefix(1)::child);
      Privilege privilege =
          form.parse("privilege", text -> choose(text, privileges(object), Privilege::name));
      List<Grant> grants =
          List.of(
              new Grant(
                  object,
                  new ObjectRef(kind, principal),
                  privilege,
                  form.text("effect").equals("deny")));
      request.tarn().access().change(granting ? List.of() : grants, granting ? grants : List.of());
      return Html.redirect(Link.address(object) + "?tab=access");
    } catch (TarnException e) {
      if (e instanceof NotFoundException) {
        form.reject("principal", e.getMessage());
      }
      form.reject(e);
      return request.show(Html.status(e), ObjectPage.screen(request, "access", form));
    }
  }

  private static List<Privilege> privileges(ObjectRef object) {
    return Stream.of(Privilege.values())
        .filter(privilege -> privilege.appliesTo(object.kind()))
        .toList();
  }

  private static <T> T choose(String text, List<T> choices, Function<T, String> spelling) {
    return choices.stream()
        .filter(choice -> spelling.apply(choice).equals(text))
        .findFirst()
        .orElseThrow(
            () -> new InvalidArgumentException("'" + text + "' is not one of the choices."));
  }

  private static List<Cell> row(Grant grant) {
    String effect = grant.denied() ? "deny" : "allow";
    ObjectRef principal = grant.principal();
    Form revoke =
        new Form(Link.address(grant.object()) + "/revoke")
            .inline()
            .add(Field.hidden("kind", principal.kind().noun()))
            .add(Field.hidden("principal", principal.name().last()))
            .add(Field.hidden("privilege", grant.privilege().name()))
            .add(Field.hidden("effect", effect))
            .button("Revoke", "", Link.Style.PLAIN);
    return List.of(
        Cell.styled(principal.name().last(), "name"),
        Cell.styled(principal.kind().noun(), "quiet"),
        Cell.styled(grant.privilege().name(), "code"),
        Cell.of(effect),
        Cell.of(revoke));
  }
}
