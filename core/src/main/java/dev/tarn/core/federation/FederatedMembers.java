package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.Pages;
import dev.tarn.core.source.SourceObjects;
import java.util.List;
import java.util.Optional;

/** Finds a source's objects of one kind that live in schemas, whether or not it has that kind. */
record FederatedMembers<D, S extends SourceObjects<D>>(
    SourceCall call, ObjectKind kind, Optional<S> objects) {
  /** The source's operations, for a change that needs them. */
  S require() {
    return objects.orElseThrow(() -> call.lacks(kind.noun() + "s"));
  }

  Page<String> names(Name schema, PageRequest page) {
    Names.checkShape(ObjectKind.SCHEMA, schema);
    call.requireContainer(schema);
    return Pages.of(objects.map(all -> all.names(schema)).orElse(List.of()), page);
  }

  Optional<Found<D>> find(Name name) {
    return holding(name).flatMap(all -> all.find(name));
  }

  Found<D> load(Name name) {
    return find(name).orElseThrow(() -> call.missing(kind, name));
  }

  /** The source's operations, for a change to an object that must exist. */
  S existing(Name name) {
    return holding(name)
        .filter(all -> all.exists(name))
        .orElseThrow(() -> call.missing(kind, name));
  }

  /** The name that a table or a view has after some changes, which is its own or a free one. */
  Name target(Name name, List<?> changes) {
    Name target = call.fold(Names.after(name, changes));
    if (!target.equals(name)) {
      call.requireFree(kind, target);
    }
    return target;
  }

  private Optional<S> holding(Name name) {
    Names.checkShape(kind, name);
    return objects.filter(all -> call.couldHold(name.parent()));
  }
}
