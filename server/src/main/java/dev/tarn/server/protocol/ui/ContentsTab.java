package dev.tarn.server.protocol.ui;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a metalake, a catalog or a schema holds, a page of each kind. */
final class ContentsTab {
  private static final int PAGE = 100;

  private ContentsTab() {}

  static List<Block> of(UiRequest request, ObjectRef parent) {
    String only = request.call().optionalQuery("kind");
    List<Block> blocks = new ArrayList<>();
    for (ObjectKind kind : Kinds.within(parent.kind())) {
      if (only == null || only.equals(kind.noun())) {
        Page<List<Cell>> page =
            rows(
                request.tarn(),
                parent.name(),
                kind,
                new PageRequest(request.call().optionalQuery("after"), PAGE));
        if (!page.items().isEmpty()) {
          blocks.add(
              new Block.Grid(
                  Stream.of(kind.title() + "s", "Comment", "Provider")
                      .limit(page.items().get(0).size())
                      .map(Cell::of)
                      .toList(),
                  page.items()));
        }
        String next = page.next();
        if (next != null) {
          blocks.add(
              new Block.Links(
                  List.of(
                      Link.to(
                          "Next " + kind.noun() + "s",
                          Link.address(parent)
                              + "?kind="
                              + kind.noun()
                              + "&after="
                              + Link.encode(next)))));
        }
      }
    }
    return blocks.isEmpty()
        ? List.of(new Block.Note("There is nothing here yet, or nothing that you may see."))
        : blocks;
  }

  /** A schema's members come by name alone, since loading each could mean a call to its source. */
  private static Page<List<Cell>> rows(Tarn tarn, Name parent, ObjectKind kind, PageRequest page) {
    if (kind == ObjectKind.CATALOG) {
      return tarn.catalogs()
          .list(parent.last(), page)
          .map(
              catalog ->
                  List.of(
                      link(catalog),
                      Cell.of(catalog.comment()),
                      Cell.styled(
                          catalog.provider() + (catalog.inUse() ? "" : ", disabled"), "quiet")));
    }
    if (parent.size() == 2) {
      return tarn.schemas()
          .list(parent, page)
          .map(schema -> List.of(link(schema), Cell.of(schema.comment())));
    }
    return Kinds.list(tarn, parent, kind, page)
        .map(object -> List.of(Cell.of(object.name().last(), object)));
  }

  private static Cell link(ObjectInfo container) {
    return Cell.of(container.name().last(), Kinds.container(container.name()));
  }
}
