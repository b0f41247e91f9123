package dev.tarn.server.protocol.ui;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.api.error.TarnException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One level of the tree. It has a page of each kind, however many objects there are, and is open
 * only along the way to the current object.
 *
 * @param more the addresses of the pages that follow
 * @param note why it is empty or cut short
 */
record Branch(List<Twig> twigs, List<Link> more, @Nullable String note) {
  private static final int PAGE = 50;

  /** An object, with what it holds if that is open. */
  record Twig(ObjectRef object, boolean current, @Nullable Branch open) {
    Link link() {
      return Link.to(object).currentIf(current);
    }

    boolean holds() {
      return !Kinds.within(object.kind()).isEmpty();
    }
  }

  static Branch root(Tarn tarn, @Nullable ObjectRef at) {
    List<ObjectRef> metalakes =
        Page.all(tarn.metalakes()::list).stream()
            .map(metalake -> Kinds.container(metalake.name()))
            .toList();
    return new Branch(
        metalakes.stream()
            .map(
                metalake ->
                    at == null && metalakes.size() == 1
                        ? new Twig(metalake, false, of(tarn, metalake, null))
                        : twig(tarn, metalake, at))
            .toList(),
        List.of(),
        null);
  }

  /** The level that a reader unfolds, or the next page of one. */
  static Branch requested(UiRequest request) {
    ObjectRef parent = request.object();
    Kinds.load(request.tarn(), parent);
    String kind = request.call().optionalQuery("kind");
    return of(
        request.tarn(),
        parent,
        Kinds.within(parent.kind()).stream()
            .filter(each -> kind == null || each.noun().equals(kind))
            .toList(),
        request.call().optionalQuery("after"),
        null);
  }

  private static Branch of(Tarn tarn, ObjectRef parent, @Nullable ObjectRef at) {
    return of(tarn, parent, Kinds.within(parent.kind()), null, at);
  }

  private static Branch of(
      Tarn tarn,
      ObjectRef parent,
      List<ObjectKind> kinds,
      @Nullable String after,
      @Nullable ObjectRef at) {
    List<ObjectRef> objects = new ArrayList<>();
    List<Link> more = new ArrayList<>();
    try {
      for (ObjectKind kind : kinds) {
        Page<ObjectRef> page = Kinds.list(tarn, parent.name(), kind, new PageRequest(after, PAGE));
        objects.addAll(page.items());
        String next = page.next();
        if (next != null) {
          more.add(
              Link.to(
                  "More " + kind.noun() + "s",
                  Link.address(parent)
                      + "/branch?kind="
                      + kind.noun()
                      + "&after="
                      + Link.encode(next)));
        }
      }
    } catch (TarnException e) {
      return new Branch(
          List.of(), List.of(), e instanceof NotInUseException ? "Disabled" : e.getMessage());
    }
    if (at != null && at.name().size() > parent.name().size()) {
      int size = parent.name().size() + 1;
      ObjectRef onTheWay = at.name().size() == size ? at : Kinds.container(at.name().prefix(size));
      if (!more.isEmpty() && !objects.contains(onTheWay)) {
        objects.add(0, onTheWay);
      }
    }
    return new Branch(
        objects.stream().map(object -> twig(tarn, object, at)).toList(),
        more,
        objects.isEmpty() ? "Empty" : null);
  }

  private static Twig twig(Tarn tarn, ObjectRef object, @Nullable ObjectRef at) {
    boolean open =
        at != null
            && !Kinds.within(object.kind()).isEmpty()
            && (object.equals(at)
                || (at.name().size() > object.name().size()
                    && at.name().prefix(object.name().size()).equals(object.name())));
    return new Twig(object, object.equals(at), open ? of(tarn, object, at) : null);
  }
}
