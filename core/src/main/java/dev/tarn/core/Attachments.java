package dev.tarn.core;

import static java.util.stream.Collectors.groupingBy;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.api.error.SourceException;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.StoreReader;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Finds where an object's attachments are, and makes those of federated objects follow them. */
record Attachments(Router router) {

  /** The site of an object, which must exist. */
  Site siteOf(ObjectRef object) {
    Names.checkShape(object.kind(), object.name());
    Name name = object.name();
    Tree tree = router.workspace().tree();
    if (isFederated(name)) {
      return new FederatedSites(router).locate(object.kind(), name);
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

  /** A site with the id that its name has at the source now, or as it is if that cannot be told. */
  Site current(Site site) {
    try {
      return site.path().isEmpty() || site.rows(router.workspace().tree()).findAny().isEmpty()
          ? site
          : siteOf(site.object());
    } catch (NotFoundException | NotInUseException | SourceException e) {
      return site;
    }
  }

  /**
   * Forgets what was attached to a name that is about to be taken, if its object has gone from the
   * source. That comes first, so that the new object is not open to the old one's grants for even a
   * moment.
   */
  void vacate(ObjectRef object) {
    Name name = object.name();
    if (!isFederated(name)) {
      return;
    }
    if (object.kind() == ObjectKind.SCHEMA) {
      // The schemas that are missing above it are created with it.
      vacate(new ObjectRef(ObjectKind.SCHEMA, name.parent()));
    }
    Workspace workspace = router.workspace();
    Site site = Site.in(workspace.tree().container(name.prefix(2)), object.kind(), name);
    // Rows are read before the source is asked, so that those of a creator who came first stay.
    rows(workspace.store(), site.anchor(), Integer.MAX_VALUE).stream()
        .filter(row -> covers(site, row, String::equalsIgnoreCase))
        .collect(groupingBy(row -> attached(row).path().subList(0, site.path().size())))
        .forEach(
            (spelling, left) -> {
              Name spelled = new Site(site.anchor(), site.kind(), spelling, null).name();
              if (new FederatedSites(router).find(site.kind(), spelled).isEmpty()) {
                workspace.edit(
                    edit ->
                        left.stream()
                            .flatMap(row -> edit.store().get(row.id()).stream())
                            .map(edit::erase)
                            .toList());
              }
            });
  }

  /**
   * Makes the caller the owner of an object just made in a federated catalog, which keeps no record
   * of who that was.
   */
  void created(ObjectRef object) {
    Workspace workspace = router.workspace();
    if (!workspace.caller().administrator() && isFederated(object.name())) {
      Site site = siteOf(object);
      workspace.edit(
          edit ->
              site.put(
                  edit,
                  site.grants(edit.tree())
                      .withOwner(workspace.caller().idAt(edit.tree(), site.anchor()))));
    }
  }

  /** Makes changes that may give an object another name, or at its source another id. */
  <I extends ObjectInfo> I altering(ObjectRef object, List<?> changes, Supplier<I> alter) {
    Optional<Site> before = ifAttachedByName(object);
    Name target = before.isPresent() ? Names.after(object.name(), changes) : object.name();
    if (!target.equals(object.name())) {
      vacate(new ObjectRef(object.kind(), target));
    }
    I altered = alter.get();
    before.ifPresent(from -> follow(from, altered.name()));
    return altered;
  }

  /** Makes a commit, which a source may carry out by putting a new table in the old one's place. */
  <T> T committing(Name table, Supplier<T> commit) {
    Tree tree = router.workspace().tree();
    Optional<Site> before =
        Optional.of(table)
            .filter(this::isFederated)
            .map(name -> Site.in(tree.container(name.prefix(2)), ObjectKind.TABLE, name))
            .filter(site -> site.rows(tree).findAny().isPresent())
            .map(site -> siteOf(site.object()));
    T committed = commit.get();
    before.ifPresent(from -> follow(from, from.name()));
    return committed;
  }

  void dropping(ObjectRef object, Runnable drop) {
    Optional<Site> before = ifAttachedByName(object);
    drop.run();
    before.ifPresent(
        from ->
            router
                .workspace()
                .edit(
                    edit ->
                        rows(edit.store(), from.anchor(), Integer.MAX_VALUE).stream()
                            .filter(row -> covers(from, row, String::equals))
                            .map(edit::erase)
                            .toList()));
  }

  /** The site of a federated object, if anything in its catalog has attachments. */
  private Optional<Site> ifAttachedByName(ObjectRef object) {
    Name name = object.name();
    Workspace workspace = router.workspace();
    boolean any =
        isFederated(name)
            && !rows(workspace.store(), workspace.tree().container(name.prefix(2)), 1).isEmpty();
    return any ? Optional.of(siteOf(object)) : Optional.empty();
  }

  /** Moves an object's rows to the name and the id that a change has left it with. */
  private void follow(Site from, Name name) {
    if (from.rows(router.workspace().tree()).findAny().isEmpty()) {
      return;
    }
    Site to = changed(from, name);
    if (!to.path().equals(from.path()) || !Objects.equals(to.sourceId(), from.sourceId())) {
      router
          .workspace()
          .edit(
              edit ->
                  from.rows(edit.tree()).toList().stream()
                      .map(row -> move(edit, row.entry(), from, to))
                      .toList());
    }
  }

  /** The change is made, so a source that fails now must not keep the rows from their new name. */
  private Site changed(Site from, Name name) {
    try {
      return siteOf(new ObjectRef(from.kind(), name));
    } catch (NotFoundException | SourceException e) {
      return Site.in(from.anchor(), from.kind(), name).withSourceId(from.sourceId());
    }
  }

  /** An earlier object's row keeps its id, and so still gives nothing but its denials. */
  private static Node move(Edit edit, Entry row, Site from, Site to) {
    Body.Attachment body = attached(row);
    boolean own = from.sourceId() != null && from.holds(body);
    Body.Attachment moved = body.at(to.path(), own ? to.sourceId() : body.sourceId());
    if (!to.path().equals(from.path())) {
      edit.erase(row);
    }
    return to.put(edit, moved);
  }

  /** Whether a row is of a site's object, or of one in it. */
  private static boolean covers(Site site, Entry row, BiPredicate<String, String> same) {
    List<String> path = attached(row).path();
    int depth = site.path().size();
    boolean placed =
        path.size() == depth
            ? attached(row).of() == site.kind()
            : path.size() > depth && site.kind() == ObjectKind.SCHEMA;
    return placed
        && IntStream.range(0, depth).allMatch(i -> same.test(path.get(i), site.path().get(i)));
  }

  private boolean isFederated(Name name) {
    return name.size() > 2 && router.isFederated(name);
  }

  private static Body.Attachment attached(Entry row) {
    return (Body.Attachment) row.body();
  }

  private static List<Entry> rows(StoreReader store, Node catalog, int limit) {
    return store.children(catalog.id(), Site.ATTACHMENTS, EnumSet.of(Entry.State.LIVE), limit);
  }
}
