package dev.tarn.server.protocol.ui;

import dev.tarn.api.ObjectRef;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a page shows.
 *
 * @param place the object that it is about, for the tree and the trail above the title
 */
record Screen(
    String title,
    @Nullable ObjectRef place,
    List<String> badges,
    @Nullable String comment,
    List<Link> actions,
    List<Link> tabs,
    List<Block> blocks) {
  static Screen of(String title, Block... blocks) {
    return at(null, title, List.of(blocks));
  }

  static Screen at(@Nullable ObjectRef place, String title, List<Block> blocks) {
    return new Screen(title, place, List.of(), null, List.of(), List.of(), blocks);
  }

  static Screen failure(int status, String message) {
    String title =
        switch (status) {
          case 403 -> "Not allowed";
          case 404 -> "Not found";
          default -> "That did not work";
        };
    return of(
        title,
        new Block.Problem(message),
        new Block.Links(List.of(Link.to("Go to the start", "/"))));
  }

  /** The way down to the place. */
  List<Link> trail() {
    return place == null
        ? List.of()
        : IntStream.rangeClosed(1, place.name().size())
            .mapToObj(
                size ->
                    size == place.name().size()
                        ? place
                        : Kinds.container(place.name().prefix(size)))
            .map(Link::to)
            .toList();
  }
}
