package dev.tarn.core.members;

import dev.tarn.api.Members;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.access.Guard;
import dev.tarn.core.access.VisibleLists;
import dev.tarn.core.definitions.Description;
import dev.tarn.core.definitions.Limits;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.provider.Providers;
import dev.tarn.core.store.body.Body;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;

/**
 * A kind of object that is nothing but a row in Tarn's store. The schemas of a federated catalog
 * hold none.
 */
public abstract class StoredMemberRules<D, I extends ObjectInfo, C> implements Members<D, I, C> {
  protected final Workspace workspace;
  protected final Guard guard;
  private final VisibleLists lists;
  protected final Providers providers;
  protected final ObjectKind kind;

  /** What the rules of every such kind need. */
  public record Parts(Workspace workspace, Guard guard, VisibleLists lists, Providers providers) {}

  protected StoredMemberRules(Parts parts, ObjectKind kind) {
    this.workspace = parts.workspace();
    this.guard = parts.guard();
    this.lists = parts.lists();
    this.providers = parts.providers();
    this.kind = kind;
  }

  /** The body of a new object. This runs before the transaction, and may do I/O. */
  protected abstract Body plan(UUID id, Node parent, String name, D definition);

  /**
   * An object's body after some changes.
   *
   * @param described what those that every kind takes have made of it
   */
  protected abstract Body change(Node node, Description described, List<? extends C> changes);

  protected abstract I describe(Node node);

  /** Checks a new or changed body against other objects, in the transaction that stores it. */
  protected void admit(Edit edit, UUID id, Body body) {}

  /** Follows up on a new object, in the transaction that creates it. */
  protected void created(Edit edit, Node node) {}

  @Override
  public I create(Name name, D definition) {
    guard.requireCreate(kind, name);
    Tree tree = workspace.tree();
    Node parent =
        holder(tree, name.parent())
            .orElseThrow(
                () ->
                    new UnsupportedException(
                        "Catalog %s is federated, and holds no %ss. A native catalog does."
                            .formatted(name.prefix(2).display(), kind.noun())));
    tree.requireFree(parent, kind, name.last());
    UUID id = UUID.randomUUID();
    Body body = plan(id, parent, name.last(), definition);
    Limits.check(body.comment(), body.properties());
    return describe(
        workspace.edit(
            edit -> {
              admit(edit, id, body);
              Node node = edit.create(id, parent(edit.tree(), name.parent()), name.last(), body);
              created(edit, node);
              return node;
            }));
  }

  @Override
  public I load(Name name) {
    return describe(seen(name));
  }

  @Override
  public Page<I> list(Name parent, PageRequest page) {
    Tree tree = workspace.tree();
    return lists.objects(
        kind,
        parent,
        page,
        each ->
            holder(tree, parent)
                .map(node -> tree.page(node, kind, each, this::describe))
                .orElse(new Page<>(List.of(), null)));
  }

  @Override
  public Page<String> names(Name parent, PageRequest page) {
    Tree tree = workspace.tree();
    return lists.names(
        kind,
        parent,
        page,
        each ->
            holder(tree, parent)
                .map(node -> tree.names(node, kind, null, each))
                .orElse(new Page<>(List.of(), null)));
  }

  @Override
  public I alter(Name name, List<? extends C> changes) {
    authorize(name, changes);
    return describe(
        edit(
            name,
            (edit, node) -> {
              Description described = node.description().apply(Description.common(changes));
              Body body = change(node, described, changes);
              admit(edit, node.id(), body);
              return edit.alter(node, described.name(), body);
            }));
  }

  @Override
  public void drop(Name name) {
    guard.requireOwner(kind, name);
    edit(name, Edit::drop);
  }

  /** Checks that the caller may make some changes. */
  protected void authorize(Name name, List<? extends C> changes) {
    guard.requireAlter(kind, name, changes);
  }

  /** An object that the caller may see. */
  protected final Node seen(Name name) {
    guard.requireSee(kind, name);
    return find(name);
  }

  protected final I byId(UUID id) {
    return guard.seenById(kind, describe(workspace.tree().byId(kind, id)));
  }

  /** Works on an object in a transaction. */
  protected final <T> T edit(Name name, BiFunction<Edit, Node, T> work) {
    find(name);
    return workspace.edit(
        edit ->
            work.apply(
                edit, edit.tree().child(parent(edit.tree(), name.parent()), kind, name.last())));
  }

  protected final Node find(Name name) {
    Names.checkShape(kind, name);
    Tree tree = workspace.tree();
    return tree.child(
        holder(tree, name.parent()).orElseThrow(() -> new NotFoundException(kind, name)),
        kind,
        name.last());
  }

  /** The parent, unless it is a source's schema. */
  private Optional<Node> holder(Tree tree, Name parent) {
    if (parent.size() > 2 && workspace.tree().isFederated(parent)) {
      providers.of(parent).schemas().load(parent);
      return Optional.empty();
    }
    return Optional.of(parent(tree, parent));
  }

  private Node parent(Tree tree, Name parent) {
    if (!Names.liesInMetalake(kind)) {
      return tree.schema(parent);
    }
    Names.checkShape(ObjectKind.METALAKE, parent);
    return Tree.inUse(tree.metalake(parent.last()));
  }
}
