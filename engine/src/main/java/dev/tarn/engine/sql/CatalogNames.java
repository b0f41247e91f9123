package dev.tarn.engine.sql;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.engine.input.Suggestion;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds what SQL's names mean. Their case matters only between names that differ in nothing else.
 */
public record CatalogNames(Tarn tarn) {
  /** The table or the view. */
  public ObjectInfo relation(Name name) {
    return load(name)
        .or(() -> load(member(schema(name.parent()), name.last())))
        .orElseThrow(() -> missing(ObjectKind.TABLE, name, ""));
  }

  /** The name of a schema, or of a catalog, as the catalog spells it. */
  public Name schema(Name name) {
    if (name.size() == 1) {
      return name;
    }
    Name parent = schema(name.parent());
    return parent.size() == 1
        ? among(ObjectKind.CATALOG, parent, name.last(), catalogs(parent))
        : among(ObjectKind.SCHEMA, parent, name.last(), schemas(parent));
  }

  public List<String> catalogs(Name metalake) {
    return lastParts(Page.all(page -> tarn.catalogs().list(metalake.last(), page)));
  }

  public List<String> schemas(Name parent) {
    return lastParts(Page.all(page -> tarn.schemas().list(parent, page)));
  }

  public List<String> tables(Name schema) {
    return Page.all(page -> tarn.tables().names(schema, page));
  }

  public List<String> views(Name schema) {
    try {
      return Page.all(page -> tarn.views().names(schema, page));
    } catch (UnsupportedException e) {
      return List.of();
    }
  }

  private Name member(Name schema, String name) {
    List<String> all = Stream.concat(tables(schema).stream(), views(schema).stream()).toList();
    return among(ObjectKind.TABLE, schema, name, all);
  }

  private Optional<ObjectInfo> load(Name name) {
    return find(() -> tarn.tables().load(name))
        .or(
            () -> {
              try {
                return find(() -> tarn.views().load(name));
              } catch (UnsupportedException e) {
                return Optional.empty();
              }
            });
  }

  private static Optional<ObjectInfo> find(Supplier<ObjectInfo> load) {
    try {
      return Optional.of(load.get());
    } catch (NotFoundException e) {
      return Optional.empty();
    }
  }

  private static Name among(ObjectKind kind, Name parent, String name, List<String> all) {
    List<String> alike = all.stream().filter(name::equalsIgnoreCase).toList();
    if (alike.contains(name) || alike.size() == 1) {
      return parent.child(alike.size() == 1 ? alike.get(0) : name);
    }
    if (!alike.isEmpty()) {
      throw new InvalidArgumentException(
          "'%s' could be %s. Write it in the case of the one that you mean."
              .formatted(name, String.join(" or ", alike)));
    }
    throw missing(
        kind,
        parent.child(name),
        Suggestion.nearest(name, all)
            .map(meant -> Suggestion.question(parent.child(meant).display()))
            .orElse(""));
  }

  private static NotFoundException missing(ObjectKind kind, Name name, String suggestion) {
    return new NotFoundException(
        kind,
        null,
        "There is no %s %s.%s"
            .formatted(
                kind == ObjectKind.TABLE ? "table or view" : kind.noun(),
                name.display(),
                suggestion));
  }

  private static List<String> lastParts(List<? extends ObjectInfo> objects) {
    return objects.stream().map(object -> object.name().last()).toList();
  }
}
