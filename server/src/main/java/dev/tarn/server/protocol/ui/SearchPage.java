package dev.tarn.server.protocol.ui;

import dev.tarn.api.Tarn;
import dev.tarn.api.activity.Hit;
import dev.tarn.server.http.Reply;
import java.util.List;

/** Finds objects by their words. */
final class SearchPage {
  private static final int HITS = 100;

  private SearchPage() {}

  static Reply show(UiRequest request) {
    String words = request.query("q", "");
    String metalake = request.query("metalake", Tarn.DEFAULT_METALAKE);
    List<Hit> hits = words.isBlank() ? List.of() : request.tarn().search(metalake, words, HITS);
    List<List<Cell>> rows =
        hits.stream()
            .map(
                hit ->
                    List.of(
                        Cell.of(hit.object().name().display(), hit.object()),
                        Cell.styled(hit.object().kind().noun(), "quiet"),
                        Cell.of(hit.comment()),
                        Cell.styled(String.join(", ", hit.matches()), "quiet")))
            .toList();
    return request.show(
        Screen.of(
            "Search",
            Block.Grid.of(
                List.of("Name", "Kind", "Comment", "Found in"),
                rows,
                words.isBlank()
                    ? "Type some words into the box above."
                    : "Nothing matches '" + words + "'."),
            new Block.Note(
                (hits.size() == HITS ? "These are the first " + HITS + ". " : "")
                    + "A search covers names, columns, comments and tags in the native catalogs of the metalake "
                    + metalake
                    + ".")));
  }
}
