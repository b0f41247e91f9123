package dev.tarn.providers.source;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.source.Source;
import dev.tarn.core.source.SourceObjects;
import dev.tarn.core.source.imports.Content;
import dev.tarn.core.source.imports.Details;
import dev.tarn.core.source.imports.Offer;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a federated provider's source has, as offers to an import. */
public final class SourceOffers {

  private SourceOffers() {}

  public static List<Offer> schemas(Source source, Name parent) {
    return parent.size() > 2 && !source.schemas().nests()
        ? List.of()
        : of(ObjectKind.SCHEMA, source.schemas(), parent, Content.Schema::new).toList();
  }

  public static Stream<Offer> views(Source source, Name schema) {
    return source.views().stream()
        .flatMap(views -> of(ObjectKind.VIEW, views, schema, Content.View::new));
  }

  /** The one of a server's catalogs that was asked for, or else its only one. */
  public static String choose(Optional<String> asked, List<String> names, String server) {
    if (asked.isPresent() ? names.contains(asked.get()) : names.size() == 1) {
      return asked.orElseGet(() -> names.get(0));
    }
    throw new InvalidArgumentException(
        names.isEmpty()
            ? "%s shows no catalog to import. Check the address and the login.".formatted(server)
            : "Say with --source_catalog which catalog of %s to import: %s."
                .formatted(server, String.join(", ", new TreeSet<>(names))));
  }

  public static ConflictException vanished() {
    return new ConflictException("The source lists it, but does not find it.");
  }

  private static <D> Stream<Offer> of(
      ObjectKind kind, SourceObjects<D> objects, Name parent, Function<D, Content> content) {
    return objects.names(parent).stream()
        .map(
            name ->
                new Offer(
                    kind,
                    name,
                    () ->
                        Details.of(
                            content.apply(
                                objects
                                    .find(parent.child(name))
                                    .orElseThrow(SourceOffers::vanished)
                                    .definition()))));
  }
}
