package dev.tarn.core.principals;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.PageRequest;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.PrincipalInfo;
import dev.tarn.api.access.Principals;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.definitions.Description;
import dev.tarn.core.members.StoredMemberRules;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.PrincipalBody;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * The operations on users, on groups or on roles. Memberships and grants name them by id, so one
 * that takes a dropped one's name starts with nothing.
 */
public final class PrincipalRules
    extends StoredMemberRules<PrincipalDefinition, PrincipalInfo, PrincipalChange>
    implements Principals {

  public PrincipalRules(Parts parts, ObjectKind kind) {
    super(parts, kind);
  }

  @Override
  public PrincipalInfo loadById(UUID id) {
    return byId(id);
  }

  @Override
  public void drop(Name name) {
    guard.requireChange(kind, name);
    edit(
        name,
        (edit, node) -> {
          Node dropped = edit.drop(node);
          if (kind == ObjectKind.USER) {
            UserTokens.dropped(edit, dropped);
          }
          return dropped;
        });
  }

  @Override
  protected void authorize(Name name, List<? extends PrincipalChange> changes) {

    guard.requireSee(ObjectKind.METALAKE, name.parent());
    if (changes.isEmpty()) {
      guard.requireSee(kind, name);
    }
    for (PrincipalChange change : changes) {
      ObjectKind joined =
          change instanceof PrincipalChange.Join join
              ? join.kind()
              : change instanceof PrincipalChange.Leave leave ? leave.kind() : null;
      if (joined == null) {
        guard.requireChange(kind, name);
      } else {
        guard.require(
            joined == ObjectKind.GROUP ? Privilege.MANAGE_GROUPS : Privilege.MANAGE_GRANTS,
            ObjectKind.METALAKE,
            name.parent());
      }
    }
  }

  @Override
  protected Body plan(UUID id, Node metalake, String name, PrincipalDefinition definition) {
    if (kind == ObjectKind.USER && Caller.isReserved(name)) {
      throw new InvalidArgumentException("The name '" + name + "' is Tarn's own. Choose another.");
    }
    return new PrincipalBody(kind, definition.comment(), definition.properties(), true, List.of());
  }

  @Override
  protected Body change(Node node, Description described, List<? extends PrincipalChange> changes) {
    if (kind != ObjectKind.ROLE && !described.name().equals(node.entry().name())) {
      throw new InvalidArgumentException(
          "A %s cannot be renamed, since tokens know it by its name.".formatted(kind.noun()));
    }
    PrincipalBody body = node.body(PrincipalBody.class);
    Set<UUID> joined = new LinkedHashSet<>(body.joined());
    boolean active = body.active();
    for (PrincipalChange change : changes) {
      if (change instanceof PrincipalChange.Join join) {
        joined.add(joinable(node, join.kind(), join.name()));
      } else if (change instanceof PrincipalChange.Leave leave) {
        joined.remove(joinable(node, leave.kind(), leave.name()));
      } else if (change instanceof PrincipalChange.SetActive set) {
        active = set.active();
      }
    }
    return new PrincipalBody(
        kind, described.comment(), described.properties(), active, List.copyOf(joined));
  }

  @Override
  protected PrincipalInfo describe(Node node) {
    PrincipalBody body = node.body(PrincipalBody.class);
    return new PrincipalInfo(
        node.id(),
        kind,
        node.name(),
        body.comment(),
        body.properties(),
        body.active(),
        joined(body, ObjectKind.GROUP),
        joined(body, ObjectKind.ROLE),
        node.entry().audit());
  }

  private UUID joinable(Node member, ObjectKind joined, String name) {
    if (!(joined == ObjectKind.ROLE && kind != ObjectKind.ROLE)
        && !(joined == ObjectKind.GROUP && kind == ObjectKind.USER)) {
      throw new InvalidArgumentException(
          "A %s cannot be in a %s.".formatted(kind.noun(), joined.noun()));
    }
    return workspace.tree().child(member.parent(), joined, name).id();
  }

  private List<String> joined(PrincipalBody body, ObjectKind of) {
    return body.joined().stream()
        .flatMap(id -> workspace.store().get(id).stream())
        .filter(entry -> entry.kind() == of && entry.state() == Entry.State.LIVE)
        .map(Entry::name)
        .sorted(PageRequest.ORDER)
        .toList();
  }

  @Override
  protected void created(Edit edit, Node node) {
    if (kind == ObjectKind.USER) {
      UserTokens.added(edit, node);
    }
  }
}
