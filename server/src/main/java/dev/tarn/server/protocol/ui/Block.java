package dev.tarn.server.protocol.ui;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A part of a page. */
sealed interface Block
    permits Form,
        Chart,
        Diff,
        Block.Heading,
        Block.Note,
        Block.Problem,
        Block.Links,
        Block.Facts,
        Block.Grid,
        Block.Code,
        Block.Later,
        Block.Cards {
  record Heading(String text) implements Block {}

  record Note(String text) implements Block {}

  record Problem(String text) implements Block {}

  record Links(List<Link> links) implements Block {}

  /** Names with their values. */
  record Facts(Map<String, String> facts) implements Block {}

  record Grid(List<Cell> headers, List<List<Cell>> rows) implements Block {
    /** A table, or the note that stands for it if it has no rows. */
    static Block of(List<String> headers, List<List<Cell>> rows, String ifEmpty) {
      return rows.isEmpty()
          ? new Note(ifEmpty)
          : new Grid(
              IntStream.range(0, headers.size())
                  .mapToObj(
                      i ->
                          Cell.styled(
                              headers.get(i),
                              rows.get(0).get(i).style().equals("number") ? "number" : ""))
                  .toList(),
              rows);
    }
  }

  /** Text to copy. */
  record Code(String title, String text) implements Block {}

  /** Blocks that the browser asks for once the page shows. */
  record Later(String address) implements Block {}

  record Cards(List<Card> cards) implements Block {}

  record Card(Link link, String text) {}
}
