package dev.tarn.server.protocol.ui;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.activity.Trash;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.server.http.Reply;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What was dropped and can be restored. */
final class DroppedPage {
  private static final int SHOWN = 500;

  private DroppedPage() {}

  static Reply show(UiRequest request) {
    return request.show(screen(request, null));
  }

  static Reply restore(UiRequest request) {
    String id = request.call().segment("dropped");
    if (!id.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      throw new InvalidArgumentException("'" + id + "' is not the id of a dropped object.");
    }
    Form form = form(id);
    form.fill(request.call().form());
    try {
      ObjectRef restored =
          request
              .tarn()
              .trash()
              .restore(UUID.fromString(id), form.optional("name") == null ? null : form.newName());
      return Html.redirect(Kinds.hasPage(restored.kind()) ? Link.address(restored) : "/ui/dropped");
    } catch (TarnException e) {
      if (request.tarn().trash().list().stream()
          .noneMatch(item -> item.id().toString().equals(id))) {
        throw e;
      }
      form.reject(e);
      return request.show(Html.status(e), screen(request, form));
    }
  }

  private static Screen screen(UiRequest request, @Nullable Form refused) {
    List<Trash.Item> items = request.tarn().trash().list();
    List<List<Cell>> rows =
        items.stream()
            .sorted(Comparator.comparing(Trash.Item::droppedAt).reversed())
            .limit(SHOWN)
            .map(
                item -> {
                  Form fresh = form(item.id().toString());
                  return List.of(
                      Cell.styled(item.object().name().toString(), "name"),
                      Cell.styled(item.object().kind().noun(), "quiet"),
                      Cell.of(item.droppedBy()),
                      Cell.styled(
                          item.purgeAt() == null ? "Purged by hand" : Cell.time(item.purgeAt()),
                          "quiet"),
                      Cell.of(
                          refused != null && refused.address().equals(fresh.address())
                              ? refused
                              : fresh));
                })
            .toList();
    return Screen.of(
        "Dropped objects",
        Block.Grid.of(
            List.of("Name", "Kind", "Dropped by", "Kept until", ""),
            rows,
            "Nothing has been dropped that you could restore."),
        new Block.Note(
            items.size() > SHOWN
                ? "These are the latest %s of %s.".formatted(SHOWN, items.size())
                : "A restored object comes back with all that it held. Give it a new name if the old one is taken."));
  }

  private static Form form(String id) {
    return new Form("/ui/dropped/" + id)
        .inline()
        .add(Field.text("name", "New name"))
        .button("Restore", "", Link.Style.PLAIN);
  }
}
