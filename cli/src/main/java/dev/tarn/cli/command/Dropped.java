package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.activity.Trash;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.engine.input.Suggestion;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** Finds what a user means among the objects that can be restored. */
final class Dropped {
  private Dropped() {}

  /** Those of one metalake, and the dropped metalakes; latest drop first. */
  static List<Trash.Item> in(Name metalake, List<Trash.Item> all) {
    return all.stream()
        .filter(
            item ->
                item.object().name().size() == 1 || item.object().name().prefix(1).equals(metalake))
        .toList();
  }

  /** The object with an id, or the latest drop of a name. */
  static Trash.Item find(String text, Name metalake, Tarn tarn) {
    List<Trash.Item> all = tarn.trash().list();
    Optional<UUID> id = Identifiers.parse(text);
    Optional<Trash.Item> byId =
        all.stream().filter(item -> id.equals(Optional.of(item.id()))).findFirst();
    if (byId.isPresent()) {
      return byId.get();
    }
    Name name = Names.below(metalake, text);
    List<Trash.Item> near = in(metalake, all);
    // A user's name is often an email address, which nobody would think to quote.
    List<Trash.Item> named =
        near.stream()
            .filter(
                item ->
                    item.object().name().equals(name)
                        || item.object().name().equals(Name.of(text))
                        || item.object().name().equals(metalake.child(text)))
            .toList();
    if (named.isEmpty()) {
      throw new InvalidArgumentException(
          "Nothing that you can restore has the name or the id %s.".formatted(text)
              + near.stream()
                  .map(Trash.Item::object)
                  .filter(
                      holder ->
                          holder.name().size() < name.size()
                              && name.prefix(holder.name().size()).equals(holder.name()))
                  .findFirst()
                  .map(holder -> " The %s was dropped, with all that it held.".formatted(holder))
                  .orElseGet(
                      () ->
                          Suggestion.question(
                              text,
                              near.stream().map(item -> item.object().name().display()).toList())));
    }
    if (named.stream().map(item -> item.object().kind()).distinct().count() > 1) {
      throw new InvalidArgumentException(
          "Objects of several kinds had the name %s. Give the id of one: %s."
              .formatted(
                  text,
                  named.stream()
                      .map(item -> item.object().kind().noun() + " " + item.id())
                      .collect(Collectors.joining(", "))));
    }
    return named.get(0);
  }
}
