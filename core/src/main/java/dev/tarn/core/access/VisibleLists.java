package dev.tarn.core.access;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.core.objects.AttachmentPoint;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.StoreReader;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Leaves out of a list what the caller may not see. Most objects have only the rights that they
 * inherit, so only those with a grant to the caller, or made by the caller, are looked at one by
 * one.
 */
public final class VisibleLists {
  private static final int BATCH = 1000;

  private final Workspace workspace;
  private final Guard guard;

  public VisibleLists(Workspace workspace, Guard guard) {
    this.workspace = workspace;
    this.guard = guard;
  }

  public <I extends ObjectInfo> Page<I> objects(
      ObjectKind kind, Name parent, PageRequest page, Function<PageRequest, Page<I>> list) {
    return guard.restricts()
        ? filter(page, list, object -> object.name().last(), sight(kind, parent))
        : list.apply(page);
  }

  public Page<String> names(
      ObjectKind kind, Name parent, PageRequest page, Function<PageRequest, Page<String>> list) {
    return guard.restricts()
        ? filter(page, list, name -> name, sight(kind, parent))
        : list.apply(page);
  }

  /**
   * Fills a page, so that one which is short is the last, and its token names nothing that is
   * hidden.
   */
  public static <T> Page<T> filter(
      PageRequest page,
      Function<PageRequest, Page<T>> list,
      Function<T, String> name,
      Predicate<String> visible) {
    // A caller who sees nearly all needs no more than was asked for. One who does not gets batches.
    Page<T> first = list.apply(new PageRequest(page.after(), page.size() + 1));
    int batch = Math.max(page.size(), BATCH);
    List<T> items =
        Stream.iterate(
                Optional.of(first),
                Optional::isPresent,
                last ->
                    last.map(Page::next).map(after -> list.apply(new PageRequest(after, batch))))
            .flatMap(each -> each.orElseThrow().items().stream())
            .filter(item -> visible.test(name.apply(item)))
            .limit(page.size() + 1L)
            .toList();
    return Tree.cut(items, page, name);
  }

  private Predicate<String> sight(ObjectKind kind, Name parentName) {
    ObjectRights parent = guard.seen(Guard.kindOfContainer(parentName), parentName);
    Rights rights = parent.rights();
    if (rights.owns()) {
      return name -> true;
    }
    if (parent.isFederated()) {
      return guard.federated(parent, kind).sight();
    }
    boolean inherited = rights.sees(kind);
    Set<String> special = special(parent, kind, inherited);
    return name ->
        special.contains(name)
            ? guard.child(parent, kind, name).filter(ObjectRights::visible).isPresent()
            : inherited;
  }

  /** The names whose objects may be seen otherwise than their siblings. */
  private Set<String> special(ObjectRights parent, ObjectKind kind, boolean inherited) {
    AttachmentPoint point = parent.point();
    Rights rights = parent.rights();
    StoreReader store = workspace.store();
    Set<String> names =
        new HashSet<>(
            store.namesConcerning(
                point.anchor().id(),
                kind,
                inherited ? Set.of() : rights.selves(),
                rights.principals()));
    for (UUID principal : rights.principals()) {
      store
          .get(principal)
          .filter(entry -> entry.kind() == kind)
          .ifPresent(entry -> names.add(entry.name()));
    }
    return names;
  }
}
