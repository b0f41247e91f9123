package dev.tarn.core.access;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.view.Query;
import dev.tarn.core.objects.AttachmentPoint;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Subjects;
import dev.tarn.core.store.body.Author;
import dev.tarn.core.store.body.ViewBody;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Decides with whose rights a view runs on the server. They are its owner's, as far as the author
 * of its query has them too. Otherwise anyone could read anything, by giving a view away or by
 * rewriting another's view in a schema of their own.
 */
public record ViewRights(Workspace workspace, Guard guard) {
  /**
   * Whom a view that the caller reads runs as. Empty if it lends no rights, and so runs as whoever
   * sent the statement.
   *
   * @param query what is about to run, which must still be the view's
   */
  public Optional<Caller> of(Name name, Query query) {
    guard.requireSee(ObjectKind.VIEW, name);
    Caller reader = workspace.caller();
    boolean sentIt = reader.author() == null;
    Tree tree = workspace.tree();
    // Nobody knows who writes a source's views.
    if ((sentIt && reader.administrator()) || tree.isFederated(name)) {
      return Optional.empty();
    }
    Node view = tree.member(ObjectKind.VIEW, name);
    ViewBody body = view.body(ViewBody.class);
    if (!body.state().definition().query().equals(query)) {
      throw new ConflictException(
          "The view %s has just been changed. Try again.".formatted(name.display()));
    }
    AttachmentPoint point = AttachmentPoint.of(view);
    UUID owner = point.owner(point.grants(tree));
    Author author = body.author();
    if (author == null || (sentIt && owner != null && owner.equals(reader.idAt(tree, view)))) {
      return Optional.empty();
    }
    Caller writer = writer(view, author);
    return Optional.of((owner == null ? writer : owner(view, owner, author)).limitedBy(writer));
  }

  private Caller owner(Node view, UUID id, Author author) {
    Optional<Node> found = standIns(view).principal(id);
    // Only a token makes an administrator, so the owner is known as one only by having written it.
    if (author.administrator()
        && id.equals(author.id())
        && (found.isPresent() || Subjects.isSubject(id))) {
      return writer(view, author);
    }
    Node owner =
        found.orElseThrow(
            () ->
                new ForbiddenException(
                    "The view %s runs with its owner's rights, and its owner is deleted, disabled or no user of the metalake. Have it given to a user or a group."
                        .formatted(view.name().display())));
    String name = owner.entry().name();
    return owner.entry().kind() == ObjectKind.USER
        ? standIns(view).caller(name, id, List.of())
        : standIns(view).caller(Audit.ANONYMOUS, null, List.of(name));
  }

  /** The identity provider's groups are those of the day of writing, so they only ever limit. */
  private Caller writer(Node view, Author author) {
    return standIns(view).of(author, author.groups());
  }

  private StandIns standIns(Node view) {
    return new StandIns(workspace, view.metalake());
  }
}
