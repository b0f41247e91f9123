package dev.tarn.core.federation;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.objects.FederatedIds;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.Source;
import dev.tarn.core.store.ChangeWatch;
import dev.tarn.core.store.Slot;
import dev.tarn.core.store.body.CatalogBody;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;

/** One call's use of a catalog's source, with what holds for every kind of object there. */
record SourceCall(Workspace workspace, Node catalog, Source source, NameLocks locks) {
  /** A name as the source keeps it. */
  Name fold(Name name) {
    return name.size() <= 2 || !source.lowersNames()
        ? name
        : fold(name.parent()).child(name.last().toLowerCase(Locale.ROOT));
  }

  UUID idOf(ObjectKind kind, Name name) {
    return FederatedIds.of(catalog.id(), kind, name);
  }

  /** What the source does not know is filled in from the catalog's registration. */
  Audit auditOf(Found<?> found) {
    Audit registered = catalog.entry().audit();
    String owner = requireNonNullElse(found.owner(), registered.createdBy());
    Instant createdAt =
        requireNonNullElse(
            found.createdAt(), requireNonNullElse(found.updatedAt(), registered.createdAt()));
    return new Audit(owner, createdAt, owner, requireNonNullElse(found.updatedAt(), createdAt));
  }

  /** Whether the source's schemas nest deeply enough for this one. */
  boolean couldHold(Name schema) {
    return schema.size() <= 3 || source.schemas().nests();
  }

  /** Checks that a catalog or a schema exists, and names the first missing level if not. */
  void requireContainer(Name name) {
    if (name.size() > 2 && !(couldHold(name) && source.schemas().exists(name))) {
      throw missing(ObjectKind.SCHEMA, name);
    }
  }

  NotFoundException missing(ObjectKind kind, Name name) {
    requireContainer(name.parent());
    return new NotFoundException(kind, name);
  }

  /** Checks that a table or a view may take a name. */
  void requireFree(ObjectKind kind, Name name) {
    Names.checkShape(kind, name);
    Names.checkNew(kind, name.last());
    requireContainer(name.parent());
    if (source.tables().filter(tables -> tables.exists(name)).isPresent()) {
      throw new AlreadyExistsException(ObjectKind.TABLE, name);
    }
    if (source.views().filter(views -> views.exists(name)).isPresent()) {
      throw new AlreadyExistsException(ObjectKind.VIEW, name);
    }
  }

  /** Few sources can refuse a change that rests on an old state, so Tarn's own go one at a time. */
  <T> T changing(ObjectKind kind, Name name, Supplier<T> change) {
    T changed = locks.holding(List.of(Slot.of(catalog.id(), kind, name.toString())), change);
    ChangeWatch.changed();
    return changed;
  }

  MetadataOverlay notes() {
    return new MetadataOverlay(workspace, catalog);
  }

  UnsupportedException lacks(String what) {
    return new UnsupportedException(
        "%s is a %s catalog, which has no %s."
            .formatted(catalog.name().display(), catalog.body(CatalogBody.class).provider(), what));
  }

  /** The objects that a page names, but for those that have gone since. */
  static <T> Page<T> described(Page<String> names, Function<String, Optional<T>> describe) {
    return new Page<>(
        names.items().stream().map(describe).flatMap(Optional::stream).toList(), names.next());
  }
}
