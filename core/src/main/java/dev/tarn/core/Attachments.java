package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.ChangeWatch;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.StoreReader;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds where an object's attachments are, and makes those of federated objects follow them. */
record Attachments(Router router) {
  private static final Set<ObjectKind> KINDS = EnumSet.of(ObjectKind.TAGGING, ObjectKind.GRANT);

  /** The site of an object, which must exist. */
  Site siteOf(ObjectRef object) {
    Names.checkShape(object.kind(), object.name());
    Name name = object.name();
    Tree tree = router.workspace().tree();
    if (name.size() > 2 && router.isFederated(name)) {
      Node catalog = tree.container(name.prefix(2));
      return Site.in(catalog, object.kind(), spelled(catalog, object));
    }
    return Site.of(
        switch (object.kind()) {
          case METALAKE -> Tree.inUse(tree.metalake(name.last()));
          case CATALOG, SCHEMA -> tree.container(name);
          default ->
              name.size() == 2
                  ? tree.child(
                      Tree.inUse(tree.metalake(name.parent().last())), object.kind(), name.last())
                  : tree.member(object.kind(), name);
        });
  }

  /**
   * Makes the caller the owner of an object just made in a federated catalog, which keeps no record
   * of who that was.
   */
  void created(ObjectRef object) {
    Workspace workspace = router.workspace();
    Name name = object.name();
    if (!workspace.caller().administrator() && router.isFederated(name)) {
      Site site = siteOf(object);
      workspace.edit(
          edit ->
              site.put(
                  edit,
                  new Body.Grants(
                      site.kind(),
                      site.path(),
                      workspace.caller().idAt(edit.tree(), site.anchor()),
                      site.grants(edit.tree()).granted())));
    }
  }

  /** Runs a change that may rename an object. */
  <I extends ObjectInfo> I altering(ObjectRef object, Supplier<I> alter) {
    Optional<Site> before = ifAttachedByName(object);
    I altered = alter.get();
    before
        .filter(from -> !from.name().equals(altered.name()))
        .ifPresent(
            from ->
                router
                    .workspace()
                    .edit(
                        edit ->
                            move(
                                edit,
                                from,
                                Optional.of(Site.in(from.anchor(), from.kind(), altered.name())))));
    return altered;
  }

  void dropping(ObjectRef object, Runnable drop) {
    Optional<Site> before = ifAttachedByName(object);
    drop.run();
    ChangeWatch.changed();
    before.ifPresent(from -> router.workspace().edit(edit -> move(edit, from, Optional.empty())));
  }

  /** The site of a federated object, if anything in its catalog has attachments. */
  private Optional<Site> ifAttachedByName(ObjectRef object) {
    Name name = object.name();
    boolean any =
        name.size() > 2
            && router.isFederated(name)
            && !rows(
                    router.workspace().store(),
                    router.workspace().tree().container(name.prefix(2)),
                    1)
                .isEmpty();
    return any ? Optional.of(siteOf(object)) : Optional.empty();
  }

  private static List<Node> move(Edit edit, Site from, Optional<Site> to) {
    List<Node> moved = new ArrayList<>();
    for (Entry row : rows(edit.store(), from.anchor(), Integer.MAX_VALUE)) {
      Body.Attachment body = (Body.Attachment) row.body();
      List<String> path = body.path();
      boolean within =
          from.kind() == ObjectKind.SCHEMA
              && path.size() > from.path().size()
              && path.subList(0, from.path().size()).equals(from.path());
      if (within || (body.of() == from.kind() && path.equals(from.path()))) {
        edit.erase(row);
        to.map(
                target ->
                    Stream.concat(target.path().stream(), path.stream().skip(from.path().size()))
                        .toList())
            .ifPresent(
                next ->
                    moved.add(new Site(from.anchor(), body.of(), next).put(edit, body.at(next))));
      }
    }
    return moved;
  }

  private static List<Entry> rows(StoreReader store, Node catalog, int limit) {
    return store.children(catalog.id(), KINDS, EnumSet.of(Entry.State.LIVE), limit);
  }

  /** An object's name as its source spells it. One whose files are out of reach has a name too. */
  private Name spelled(Node catalog, ObjectRef object) {
    try {
      return load(object).name();
    } catch (StorageException | UnsupportedException e) {
      Sources sources = router.providers().sources();
      return sources.call(
          catalog,
          source ->
              new Visit(router.workspace(), catalog, source, sources.locks()).fold(object.name()));
    }
  }

  private ObjectInfo load(ObjectRef object) {
    Name name = object.name();
    return switch (object.kind()) {
      case SCHEMA -> router.schemas(name).load(name);
      case TABLE -> router.tables(name).load(name);
      case VIEW -> router.views(name).load(name);
      case TOPIC -> router.topics(name).load(name);
      default -> throw new NotFoundException(object.kind(), name);
    };
  }
}
